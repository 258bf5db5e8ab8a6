"""Reading files that may be huge, special, or in any encoding."""

import codecs
import os
import stat
from pathlib import Path

from memory_hygiene.errors import UnreadableError
from memory_hygiene.model import Damage

MAX_BYTES = 64 << 20
_SAMPLE = 1 << 16
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
)
# What people's editors save, as Python and as iconv name it. Guessing among all codecs picks exotic ones.
_LEGACY = {"cp1252": "CP1252", "gb18030": "GB18030", "cp1251": "CP1251", "cp932": "CP932", "cp949": "CP949"}


def read_bytes(path: Path) -> bytes | None:
    """The bytes of a regular file, or None if there is no such file."""
    try:
        # Without O_NONBLOCK, opening a FIFO waits for a writer for ever.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError(f"{path} is not a regular file", "Put a text file in its place.")
            if status.st_size > MAX_BYTES:
                raise UnreadableError(f"{path} is over 64 MiB", "Split it, or audit a smaller export.")
            with open(descriptor, "rb", closefd=False) as file:
                # Asking for the most at once would set aside that much memory, for every small file.
                raw = file.read(status.st_size + 1)
                return raw + file.read(MAX_BYTES) if len(raw) > status.st_size else raw
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UnreadableError(f"cannot read {path}: {error.strerror}", "Check its owner and permissions.") from None


def _likely_encoding(raw: bytes) -> str | None:
    """None for UTF-8 with a few bad bytes in it."""
    for mark, name in _MARKS:
        if raw.startswith(mark):
            return name
    sample = raw[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) // 32, 4 * min(even, odd) + 1):
        return "UTF-16LE" if odd > even else "UTF-16BE"
    text = sample.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    if bad <= sum(char > "\x7f" for char in text) - bad:
        return None
    if even or odd:  # UTF-16 with little ASCII in it has few NULs, but one at each line end
        little, big = (sample.decode(codec, "replace").count("\n") for codec in ("UTF-16LE", "UTF-16BE"))
        if len(raw) % 2 == 0 and little != big:
            return "UTF-16LE" if little > big else "UTF-16BE"
    high = [index for index, byte in enumerate(sample) if byte > 0x7F]
    alone = sum(sample[index + 1 : index + 2] < b"\x80" for index in high)
    if alone * 3 > len(high) * 2:
        return "CP1252"  # accents stand alone among ASCII letters; other scripts come in runs
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=list(_LEGACY)).best()
    return _LEGACY.get(best.encoding, "CP1252") if best else "CP1252"


def decode(raw: bytes | None) -> tuple[str, Damage | None]:
    """The readable text, with LF line ends and no BOM, and what is wrong with the bytes."""
    raw = raw or b""
    damage = None
    try:
        text = raw.decode("utf-8")
        offset = raw.find(b"\0")
    except UnicodeDecodeError as error:
        offset = min(error.start, raw.find(b"\0") % (len(raw) + 1))
    if offset >= 0:
        damage = Damage(offset, _likely_encoding(raw))
        text = raw.decode(damage.encoding or "utf-8", "replace").replace("\0", "")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), damage


def read_text(path: Path) -> str | None:
    """The readable text of a file that is only consulted, or None if there is no such file."""
    raw = read_bytes(path)
    return None if raw is None else decode(raw)[0]


def line_end(raw: bytes | None) -> str:
    """The line end that most of this file's lines have."""
    raw = raw or b""
    both = raw.count(b"\r\n")
    counts = {"\n": raw.count(b"\n") - both, "\r\n": both, "\r": raw.count(b"\r") - both}
    return max(counts, key=counts.__getitem__)
