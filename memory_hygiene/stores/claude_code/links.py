"""The links from the index to topic files. They are read as text: none is ever followed."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from memory_hygiene.stores.markdown.folders import MEMORY, is_markdown

_TARGET = r"\]\(((?:[^()\n]|\([^()\n]{0,100}+\)){1,400}+)\)"
_LINK = re.compile(_TARGET)
_LEADING_LINK = re.compile(r"[^\w\[`\n]{0,12}+\[(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+" + _TARGET)
_CODE = re.compile(r"(?<!`)`++[^`]*+`++")
_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]++)")
_WHOLE_LINK = re.compile(r"\[[^\[\]\n]*+" + _TARGET)
# README.md and docs/setup.md are a project's files. A topic's name is in small letters, and has no folder.
_BARE_NAME = re.compile(
    r"((?i:\b(?:notes|details)(?: in|:)|→|->) `?)?(?<![^\s`(])([a-z0-9][a-z0-9_-]{0,100}+\.md)(?![\w/])"
)
_TYPES = ("user_", "feedback_", "project_", "reference_")
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*+:")


def _topic_name(target: str, root: Path) -> str | None:
    """None for a web address, the index itself, and whatever lies outside the folder."""
    target = re.split(r"""#|\s["']""", target.strip(), maxsplit=1)[0].strip("<> ")
    path = unquote(target)
    if _SCHEME.match(target) or not is_markdown(path) or "\0" in path:
        return None
    name = os.path.normpath(os.path.expanduser(path) if path.startswith("~/") else path)
    if name.startswith(("/", "../")):
        name = os.path.relpath(root / name, root)
    return None if name == MEMORY or name.startswith("../") else name


def _topic_names(targets: list[str], root: Path) -> set[str]:
    return {name for target in set(targets) if (name := _topic_name(target, root))}


def leading_link(text: str, root: Path) -> str | None:
    """The topic that a list item stands for: `[Title](file.md) — hook`."""
    match = _LEADING_LINK.match(text)
    return _topic_name(match[1], root) if match else None


def links(text: str, root: Path) -> set[str]:
    """Every topic that the text links, outside code."""
    return _topic_names(_LINK.findall(_CODE.sub("", text)), root)


def named_topics(text: str, root: Path) -> Iterator[tuple[str, bool]]:
    """The files that the text names without a link, and for each whether that can only be a topic file."""
    for name in _WIKI_LINK.findall(_CODE.sub("", text)):
        if name[0].isalnum() and (topic := _topic_name(name.strip().removesuffix(".md") + ".md", root)):
            yield topic, True
    for cue, name in _BARE_NAME.findall(_WHOLE_LINK.sub("", text)):
        yield name, bool(cue) or name.startswith(_TYPES)


def mentions(text: str, root: Path) -> set[str]:
    """Every file that the text leads a reader to. Older indexes name theirs in prose, and topics write [[name]]."""
    words = (word.rstrip(".") for word in set(re.findall(r"[\w./~-]++", text)))
    targets = [*_LINK.findall(text), *filter(is_markdown, words)]
    targets += (name.strip().removesuffix(".md") + ".md" for name in _WIKI_LINK.findall(text))
    return _topic_names(targets, root)
