import pytest

both_providers = pytest.mark.parametrize("provider", ["anthropic", "openai"])


def notes(count):
    return [f"Note {number}" for number in range(count)]


def labels(verdicts):
    return [verdict and verdict.label for verdict in verdicts]


def in_memory(*texts):
    return [("MEMORY.md", text) for text in texts]


def token():
    return "gh" + "p_" + "Zq8Lm3Xv7Tn2Wk9Rb4Yc6Hd1Jf5Gs0PaE7uN"
