"""A small home, and a batch that does one of everything to it."""

import errno
import os
import tempfile
from pathlib import Path

import pytest

from memory_hygiene.state.folder import StateFolder
from memory_hygiene.state.journal import Change, Journal
from tests.faults import Fault, tree

SEPARATOR = "\n§\n"
DAY = "2026-03-04"
NOBODY = 54321
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files to another user")


def entries(*texts):
    return SEPARATOR.join(texts).encode()


def read(path):
    return path.read_bytes() if path.exists() else None


class Home:
    def __init__(self, parent):
        base = Path(tempfile.mkdtemp(dir=parent))
        self.root = base / "home"
        self.state = StateFolder(base / "state", str(self.root))
        self.journal = Journal(self.state)
        self.memory = self.put("memories/MEMORY.md", entries("rule", "old event", "likes tea", "port 80 since May"))
        self.user = self.put("memories/USER.md", entries("name is Ada"))
        self.handoff = self.put("notes/handoff.md", b"# Handoff\n\n- first\n")
        self.env = self.put(".env", b"A=1\n")
        self.skill = self.put("skills/tiny/SKILL.md", b"always lint\n")
        self.skill.parent.chmod(0o750)
        self.event = self.root / "docs/events/outage.md"

    def put(self, name, data):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o644)
        return path

    def tree(self):
        return tree(self.root)

    def edit(self, path, after, **options):
        if path in (self.memory, self.user):
            options = {"memory": True, "separator": SEPARATOR, **options}
        return Change(path, read(path), after, **options)

    def batch(self):
        return [
            self.edit(self.skill, None, remove_folder=True),
            self.edit(self.user, entries("name is Ada", "likes tea")),
            self.edit(self.memory, entries("rule", "port 80", "always lint")),
            self.edit(self.event, b"# Outage\n\nold event\n"),
            self.edit(self.handoff, b"# Handoff\n\n- first\n- since May\n"),
            self.edit(self.env, b"A=1\nMEMORY_B=2\n", private=True),
        ]

    def commit(self, id, changes, date=DAY, meta=None):
        self.journal.commit(id, changes, date, meta or {})
        self.journal.close(id)

    def merge(self):
        self.commit("m", self.batch())

    def undo(self, id="m"):
        self.commit(f"undo-{id}", self.journal.reversal(self.journal.get(id)))

    def recover(self):
        recovery = self.journal.recover()
        if recovery and recovery.finished:
            self.journal.close(recovery.record.id)
        return recovery

    def crash_after(self, files):
        """Lose the disk when this many files are in place. The journal's own two renames come first."""
        assert Fault(errno.EIO, lasting=True, only=("replace",), at=2 + files).run(self.merge).reached

    def held(self, path):
        return path.read_text().split(SEPARATOR)

    def agent_writes(self, path, change):
        """As Hermes does it: read, edit, drop exact repeats, and rename a new file into place."""
        draft = path.with_name("draft")
        draft.write_bytes(entries(*dict.fromkeys(change(self.held(path)))))
        draft.chmod(0o644)
        draft.replace(path)

    def agent_adds(self, word):
        for path in (self.memory, self.user):
            self.agent_writes(path, lambda held: [*held, word])
        with self.handoff.open("a") as file:
            file.write(f"- {word}\n")
