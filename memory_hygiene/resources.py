"""Where the package's own files and its state lie. The guard needs these without the rest of the settings."""

import os
from pathlib import Path

APP = "memory-hygiene"
STATE_VARIABLE = "MEMORY_HYGIENE_STATE_DIR"
_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates inside the package; a checkout keeps them beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


def state_root(given: Path | None = None) -> Path:
    """The folder that holds every store's state."""
    chosen = given or os.environ.get(STATE_VARIABLE)
    if chosen:
        return Path(os.path.abspath(os.path.expanduser(chosen)))
    from platformdirs import user_state_path

    return user_state_path(APP)
