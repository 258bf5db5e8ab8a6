"""A token count without the vocabulary."""


def estimate(text: str) -> int:
    return -(-len(text.encode("utf-8", "replace")) // 4)
