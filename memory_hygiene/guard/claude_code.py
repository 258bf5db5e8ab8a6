"""Claude Code's `PreToolUse` hook: works out what Write, Edit or MultiEdit would do to a memory file."""

from pathlib import Path
from typing import Any

from memory_hygiene.guard.write import Text, Write, pinned_texts, read_file

TOOLS = ("Write", "Edit", "MultiEdit")
_ALWAYS = ("MEMORY.md", "CLAUDE.md", "CLAUDE.local.md")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def _holds_memory(folder: Path) -> bool:
    """Nearly every write is to something else, so the names alone are asked first."""
    in_place = folder.match("projects/*/memory") or folder.match("agent-memory*/*")
    if not in_place and not (folder / "MEMORY.md").is_file():
        return False
    from memory_hygiene.stores.claude_code.places import is_memory_folder

    return not folder.exists() or is_memory_folder(folder)


def file_of(call: dict[str, Any], state_dir: Path | None) -> Path | None:
    """Any Markdown file with a pin in it counts as memory too."""
    if call["tool_name"] not in TOOLS:
        return None
    path = Path(call.get("cwd") or ".", Path(call["tool_input"]["file_path"]).expanduser()).absolute()
    if not path.suffix.lower().startswith((".md", ".markdown")):
        return None
    is_memory = path.name in _ALWAYS or any(map(_holds_memory, {*path.parents, *path.resolve().parents}))
    return path if is_memory or pinned_texts(path, state_dir) else None


def _edited(text: str, edit: dict[str, Any]) -> str:
    """Text that Claude Code would find no place for is still checked, as an addition."""
    old, new = (edit[key].replace("\r\n", "\n") for key in ("old_string", "new_string"))
    if old not in text and (at := text.translate(_STRAIGHT).find(old.translate(_STRAIGHT))) >= 0:
        old = text[at : at + len(old)]
    if not old or old not in text:
        return f"{text}\n\n{new}"
    return text.replace(old, new, -1 if edit.get("replace_all") else 1)


def _texts(text: str) -> list[Text]:
    """The entries as the audit reads them, and what stands between them, such as headings and frontmatter."""
    from memory_hygiene.stores.markdown.entries import Dialect, read_entries

    texts, done = [], 0
    for entry in read_entries("", text, Dialect()):
        texts += [
            Text(text[done : entry.span[0]].strip()),
            Text(entry.text, entry.context or " > ".join(entry.headings)),
        ]
        done = entry.span[1]
    return [*texts, Text(text[done:].strip())]


def write_of(call: dict[str, Any], path: Path) -> Write:
    before, given = read_file(path), call["tool_input"]
    if call["tool_name"] == "Write":
        after = given["content"].replace("\r\n", "\n")
    else:
        after = before
        for edit in given.get("edits") or [given]:
            after = _edited(after, edit)
    return Write(path, _texts(before), _texts(after))


def refusal(message: str) -> dict[str, object]:
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": message}
    return {"hookSpecificOutput": decision}
