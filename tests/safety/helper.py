"""Plants secrets, and searches everything that the tool prints or keeps for them."""

import subprocess
from pathlib import Path

from memory_hygiene.cli.audit import Format
from tests.detect.secrets.samples import fill
from tests.product import TODAY, run

PASSWORD = "Qz7!" + "vexMorb41"
TOKEN = "ghp_" + fill("{alnum:36}")
CARD = "4539 " + "1488 0343 6467"
NEXT_DAY, LATER = "2026-12-26", "2026-12-28"
_PIECE = 6


def password(place):
    """One for each place, so that a failure names the leak."""
    return "k" + fill("{alnum:4}7{alnum:4}Z{digits:2}", seed=place)


def _folded(text):
    """Slugs change case and punctuation, and Markdown escapes it."""
    return "".join(filter(str.isalnum, text.lower()))


def holds(text, value):
    """An excerpt may show only one end of the value."""
    text, value = _folded(text), _folded(value.removeprefix("ghp_"))
    size = len(value) if value.isdigit() else _PIECE
    return value[:size] in text or value[-size:] in text


def kept_texts(state, journal=False):
    """Every file of the state, and every git object, reachable or not."""
    for path in sorted(state.rglob("*")):
        if path.name == ".git":
            command = ["git", "--git-dir", path, "cat-file", "--batch-all-objects", "--batch"]
            yield str(path), subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")
        elif path.is_file() and (journal or "journal" not in path.relative_to(state).parts):
            yield str(path), f"{path.name}\n{path.read_text(errors='replace')}"


def files_in(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


class Watch:
    """Runs commands on one store, and remembers all that they printed or wrote."""

    def __init__(self, store, state):
        self.store, self.state = Path(store), state
        self._planted = files_in(self.store)
        self._seen = []

    def run(self, *args, now=TODAY, expect=(0, 1), stdin=""):
        result = run(*args, now=now, expect=expect, stdin=stdin)
        self._seen.append((" ".join(map(str, args)), result.out + result.err))
        return result

    def audit(self, now=TODAY, expect=(0, 1)):
        self.run("audit", self.store, "--new-only", now=now, expect=expect)
        self.run("audit", self.store, "--notes", now=now, expect=expect)
        for form in Format:
            self.run("audit", self.store, "--format", form.value, "--no-save", now=now, expect=expect)

    def plan(self, now=TODAY):
        file = self.store.parent / "plan.json"
        self.run("plan", self.store, "--format", "markdown", now=now, expect=0)
        self.run("plan", self.store, "--out", file, now=now, expect=0)
        self._seen.append(("the plan", file.read_text("utf-8")))
        return file

    def merge(self, now=TODAY):
        file = self.plan(now)
        self.run("apply", file, "--yes", "--direct", "--dry-run", now=now, expect=0)
        self.run("apply", file, "--yes", "--direct", now=now, expect=0)
        for path, raw in files_in(self.store).items():
            if path.name != ".env":
                before = self._planted.get(path, b"").splitlines()
                added = b"\n".join(line for line in raw.splitlines() if line not in before)
                self._seen.append((str(path), f"{path.name}\n{added.decode(errors='replace')}"))

    def look_back(self, words, now=TODAY):
        for command in (["log"], ["diff"], ["diff", "--live"], ["status"], ["verify"], ["find", words]):
            self.run(*command, self.store, now=now)

    def leaks(self, *values):
        texts = [*self._seen, *kept_texts(self.state)]
        return [(value, where) for value in values for where, text in texts if holds(text, value)]
