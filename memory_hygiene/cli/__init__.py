"""The command line, and its one error boundary."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from memory_hygiene.errors import HygieneError

_CLOSED_PIPE = 141  # what a shell reports for SIGPIPE; 1 would mean findings
_YOUNG_OBJECTS = 100_000


def _unexpected(error: Exception) -> str:
    """Says where, but not what: an exception's own text may quote memory, secrets and all."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'input or output failed'}: {error.strerror}. Mend that, and try again."
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return f"internal error ({type(error).__name__} at {place}). Please report it; MEMORY_HYGIENE_DEBUG=1 shows more."


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # A run builds many small values and frees few, so the default collector spends a tenth of it in vain.
    gc.set_threshold(_YOUNG_OBJECTS, 50, 100)
    atexit.register(gc.freeze)  # nor need it walk them all as the process ends
    arguments = sys.argv[1:] if arguments is None else arguments
    match list(arguments):
        # The hook's own forms of the command skip Typer and the rest, since an agent waits for the answer.
        case ["guard", "hermes" | "claude-code" as host, *rest] if not rest or rest[:-1] == ["--state-dir"]:
            from memory_hygiene.guard import run_hook

            run_hook(host, Path(rest[1]) if rest else None)
            sys.exit(0)
    from memory_hygiene.cli import console
    from memory_hygiene.cli.app import build_app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # cron's locale is C, and memory is not ASCII
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        build_app(arguments[0] if arguments else None)(args=arguments, prog_name="memory-hygiene", obj=arguments)
    except console.ClosedPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it flushes at exit
        sys.exit(_CLOSED_PIPE)
    except HygieneError as error:
        console.complain(str(error))
        sys.exit(error.exit_code)
    except Exception as error:
        if os.environ.get("MEMORY_HYGIENE_DEBUG"):
            raise
        console.complain(_unexpected(error))
        sys.exit(2)
    sys.exit(0)
