"""Putting the tokenizer's vocabulary where every later audit finds it."""

import os
import threading
from concurrent.futures import Future
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import build_opener

from memory_hygiene.errors import UsageError
from memory_hygiene.state.atomic import write_private
from memory_hygiene.stores.files import read_bytes
from memory_hygiene.text.vocabulary import NAME, SIZE, URL, cache_path, find_vocabulary, is_genuine, read_genuine

URL_VARIABLE = "MEMORY_HYGIENE_VOCABULARY_URL"
SILENCE_SECONDS = 20.0
TOTAL_SECONDS = 180.0
_REMEDY = "Try again, or give a copy with --vocabulary FILE. Until then token counts are estimates."


def _fetch(url: str, result: Future[bytes]) -> None:
    try:
        with build_opener().open(url, timeout=SILENCE_SECONDS) as response:
            result.set_result(response.read(SIZE + 1))
    except Exception as error:
        result.set_exception(error)


def _reason(error: BaseException) -> str:
    """Without the address, which may hold a mirror's password."""
    if isinstance(error, HTTPError):
        return f"the server answered {error.code}"
    cause = getattr(error, "reason", error)
    if isinstance(cause, TimeoutError):
        return "it timed out"
    return getattr(cause, "strerror", None) or "the address or the answer is not valid"


def download(url: str) -> bytes:
    if not url.startswith(("https://", "http://")):
        raise UsageError(f"{URL_VARIABLE} is not a web address", "For a local copy use --vocabulary FILE.")
    # A socket's time-out covers neither name look-up nor a server that sends a byte now and then.
    result: Future[bytes] = Future()
    threading.Thread(target=_fetch, args=(url, result), daemon=True).start()
    try:
        data = result.result(TOTAL_SECONDS)
    except (OSError, HTTPException, ValueError) as error:
        raise UsageError(f"could not download the vocabulary: {_reason(error)}", _REMEDY) from None
    if not is_genuine(data):
        raise UsageError(f"the download is not the {NAME} vocabulary: its SHA-256 differs", _REMEDY)
    return data


def _read_copy(file: Path) -> bytes:
    data = read_bytes(file)
    if data is None:
        raise UsageError(f"{file} does not exist", f"Give --vocabulary a copy of {NAME}.tiktoken.")
    if not is_genuine(data):
        raise UsageError(f"{file} is not the {NAME} vocabulary: its SHA-256 differs", f"Download it from {URL}.")
    return data


def install_vocabulary(file: Path | None = None) -> str:
    """Downloads only when the machine has no sound copy. Returns what was done."""
    target = cache_path()
    data = _read_copy(file) if file else None
    if read_genuine(target):
        return f"The vocabulary is already in {target}. Token counts are exact."
    write_private(target, data or find_vocabulary() or download(os.environ.get(URL_VARIABLE) or URL))
    return f"Saved the vocabulary as {target}. Token counts are now exact."
