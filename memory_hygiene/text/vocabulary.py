"""Where the o200k_base vocabulary is kept, and how to know that a file is it."""

import hashlib
import os
from pathlib import Path

from memory_hygiene.config import APP

NAME = "o200k_base"
URL = "https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
SIZE = 3_613_922
SHA256 = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
TIKTOKEN_VARIABLE = "TIKTOKEN_CACHE_DIR"
TIKTOKEN_FILE = "fb374d419588a4632f3f557e76b4b70aebbca790"  # tiktoken names its copy by the SHA-1 of the URL


def cache_path() -> Path:
    """In the data folder, because cleaners empty the cache folder and an audit never downloads."""
    from platformdirs import user_data_path

    return user_data_path(APP) / f"{NAME}.tiktoken"


def is_genuine(data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == SHA256


def read_genuine(path: Path) -> bytes | None:
    """The file's bytes, if it is the vocabulary."""
    try:
        # The size rules out a pipe or a huge file before it is opened.
        data = path.read_bytes() if path.stat().st_size == SIZE else b""
    except OSError:
        return None
    return data if is_genuine(data) else None


def find_vocabulary() -> bytes | None:
    """The first sound copy: ours, then tiktoken's."""
    data = read_genuine(cache_path())
    if data is None and (folder := os.environ.get(TIKTOKEN_VARIABLE)):
        return read_genuine(Path(folder, TIKTOKEN_FILE))
    return data
