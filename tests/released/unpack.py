"""Puts the released files in place. The hashes are spelt out, so that a change to the product's own shows."""

import hashlib
import json
import os
import re
import subprocess
from pathlib import Path

from tests.product import write_files

HERE = Path(__file__).parent
PASSWORD = "-".join(["Tr4m", "Kiosk", "5521"])


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def _filled(text, root):
    values = {
        "ROOT": root,
        "STORE_HASH": sha256(str(root / "hermes"))[:16],
        "UID": os.getuid(),
        "GID": os.getgid(),
        "PASSWORD": PASSWORD,
    }
    filled = re.sub(r"@([A-Z_]+)@", lambda match: str(values[match[1]]), text)
    if filled == text or '"sha256"' not in text:
        return filled
    whole = json.loads(filled)
    body = {key: value for key, value in whole.items() if key not in ("schema", "sha256")}
    return json.dumps({**whole, "sha256": sha256(json.dumps(body, sort_keys=True))})


def state_folder(root):
    slug = re.sub(r"[^a-z0-9]+", "-", f"{root.name}-hermes".lower())[-40:].strip("-")
    return root / "state" / f"{slug}-{sha256(json.dumps(str(root / 'hermes')))[:12]}"


def unpack(name, root):
    """`root` is the user's home folder."""
    for path in (path for path in (HERE / name).rglob("*") if path.is_file()):
        relative = re.sub("^state", str(state_folder(root).relative_to(root)), str(path.relative_to(HERE / name)))
        write_files(root, {relative: _filled(path.read_text("utf-8"), root)})


def unpack_history(root):
    folder = state_folder(root) / "history"
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    stream = (HERE / "history.fast-export").read_bytes()
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)
