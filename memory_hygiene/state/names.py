"""Any name as a path that git and the file system accept and give no special meaning, and back again."""

from collections.abc import Mapping
from urllib.parse import quote, unquote

_NOTHING = "%_"  # reads back as no character at all
_CONTINUED = "%+/"  # joins the pieces of a name that is too long for one file name
_MAX_BYTES = 240


def _escape(char: str) -> str:
    return char if char.isprintable() and char not in "%\\:" else quote(char, errors="surrogatepass")


def _component(part: str) -> str:
    pieces = [_NOTHING] if part in ("", ".", "..") or part.lower().startswith((".git", "git~", ".mh-")) else [""]
    for char in map(_escape, part):
        if len((pieces[-1] + char).encode()) > _MAX_BYTES:
            pieces.append(_NOTHING)
        pieces[-1] += char
    return _CONTINUED.join(pieces)


def to_paths(files: Mapping[str, str]) -> dict[str, str]:
    paths = {"/".join(map(_component, name.split("/"))): text for name, text in files.items()}
    folders = {path[:at] for path in paths for at, char in enumerate(path) if char == "/"}
    return {path + _NOTHING * (path in folders): paths[path] for path in sorted(paths)}


def to_name(path: str) -> str:
    plain = path.replace(_CONTINUED, "").replace(_NOTHING, "")
    try:
        return unquote(plain, errors="surrogatepass")
    except UnicodeDecodeError:  # not one of ours: the owner committed it by hand
        return path
