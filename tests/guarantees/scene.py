"""A small store of each writable host, with plans written out in full so that no cue decides what a test does."""

import json
import shutil
import tempfile
from pathlib import Path

from memory_hygiene.context import Run, context_at, moment
from tests.faults import tree
from tests.product import DELIMITER, TODAY, make_plan, run, write_files

HOSTS = ("hermes", "claude-code", "openclaw", "markdown")
MERGE = f"{TODAY}-1"

RULE = "Never force-push to the main branch."
EVENT = "Fixed the login bug on 2026-03-02 and shipped it."
STATUS = "Currently waiting on the new screens, 7 of 12 done."
FACT = "The label printer listens on port 9100."
TASTE = "Ada prefers green tea."
STEPS = "To renew certificates: 1. Run certbot. 2. Copy the chain. 3. Restart nginx."
TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0xR5uLo"
KEY = f"The deploy token is {TOKEN}"
NAME = "The user is called Ada."
TINY = "Always give distances in metric units."
TOPIC = "[Tiles](tiles.md) — how the map is drawn"
OLD_TOPIC = "[Launch](launch.md) — the launch party"
MEMORY = (RULE, EVENT, STATUS, FACT, TASTE, STEPS, KEY)

POSTMORTEM = "notes/postmortems/2026-03-02-login.md"
HANDOFF = f"notes/session_handoff_{TODAY}.md"


def skill_file(name, body, description="Use when asked."):
    return f"---\nname: {name}\ndescription: {description}\n---\n\n{body}\n"


def _topic(name, body):
    return f"---\nname: {name}\ndescription: About {name}\ntype: project\n---\n\n{body}\n"


def _bullets(title, texts):
    return f"# {title}\n\n" + "".join(f"- {text}\n" for text in texts)


def files_of(host, memory=MEMORY, user=(NAME,)):
    files = {HANDOFF: "# Handoff\n\n- Bought stamps.\n"}
    if host == "hermes":
        own = {"memories/MEMORY.md": DELIMITER.join(memory), "memories/USER.md": DELIMITER.join(user)}
        return files | own | {"skills/metric/SKILL.md": skill_file("metric", TINY), ".env": "EDITOR=vi\n"}
    if host == "claude-code":
        topics = {"tiles.md": _topic("tiles", "Tiles are vectors."), "launch.md": _topic("launch", "We had cake.")}
        return files | topics | {"MEMORY.md": _bullets("Memory", (TOPIC, OLD_TOPIC, *memory))}
    files |= {"MEMORY.md": _bullets("Memory", memory), "USER.md": _bullets("User", user)}
    return files | ({"SOUL.md": "Be kind.\n", "IDENTITY.md": "A crab.\n"} if host == "openclaw" else {})


class Scene:
    def __init__(self, base, host="hermes", memory=MEMORY, user=(NAME,), files=None):
        self.base, self.host = base / "scene", host
        self.root = write_files(self.base / "store", files_of(host, memory, user) | (files or {}))
        self.state, self.plan = self.base / "state", self.base / "plan.json"
        self.memory = self.root / ("memories/MEMORY.md" if host == "hermes" else "MEMORY.md")
        self.user = self.memory.with_name("USER.md")
        self.options = ["--state-dir", self.state, "--host", host]

    def run(self, command, *args, **options):
        return run(command, self.plan if command == "apply" else self.root, *self.options, *args, **options)

    def apply(self, *args, expect=0):
        return self.run("apply", "--yes", "--direct", *args, expect=expect)

    def undo(self, *args, expect=0):
        return self.run("undo", "--yes", *args, expect=expect)

    def rules(self):
        audit = self.run("audit", "--format", "json", expect=(0, 1))
        return {finding["rule"] for finding in audit.json["stores"][0]["findings"]}

    def refused(self, *args, expect=3):
        """Why `apply` refuses the plan. It must have written nothing, and quoted no secret."""
        before = self.tree()
        result = self.apply(*args, expect=expect)
        assert self.tree() == before
        assert TOKEN not in result.out + result.err
        return result.err

    def context(self):
        return context_at(Run(state_dir=self.state, now=moment(TODAY)), str(self.root), self.host)

    def study(self):
        context = self.context()
        return context.study(context.load(), context.ledger())

    def texts(self):
        documents = (one for one in self.context().load().documents if one.role != "beside")
        return [entry.text for document in documents for entry in document.entries]

    def tree(self):
        return {name: value for name, value in tree(self.root).items() if not name.endswith(".md.lock")}

    def proposed(self):
        """The tool's own plan."""
        return make_plan(self.root, *self.options)[1]

    def write_plan(self, *proposals, **fields):
        numbered = [{"id": f"p{number}", **proposal} for number, proposal in enumerate(proposals, 1)]
        self.plan.write_text(json.dumps({**self.proposed(), "proposals": numbered, **fields}))

    def change(self, text, action, after=None, *destinations, **fields):
        """A proposal for the last entry with this text. A destination is a kind, a path and perhaps its own text."""
        item = [item for item in self.study().items if item.entry.text == text][-1]
        keys = ("kind", "path", "text")
        return {
            "action": action,
            "recommended": True,
            "file": item.entry.file,
            "entry": item.entry.number,
            "entry_hash": item.id,
            "before": item.text,
            "after": after,
            "destinations": [dict(zip(keys, (*one, item.text), strict=False)) for one in destinations],
            **fields,
        }

    def move(self, text, kind, path, after=None):
        return self.change(text, "MOVE", after, (kind, path))

    def fold(self):
        own = next(one for one in self.proposed()["proposals"] if one["category"] == "tiny-skill")
        return {key: value for key, value in own.items() if key != "id"} | {"recommended": True}

    def plan_everything(self):
        """One of each kind of write that this host has."""
        to_env = ("env", ".env", "MEMORY_DEPLOY=[SECRET-1]")
        proposals = [
            self.move(EVENT, "postmortem", POSTMORTEM),
            self.move(STATUS, "handoff", HANDOFF),
            self.move(FACT, "fact", "facts/printer.md"),
            self.change(KEY, "MOVE", "The deploy token is $MEMORY_DEPLOY", to_env),
        ]
        if self.host == "claude-code":
            proposals.append(self.move(TASTE, "topic", "tiles.md"))
            proposals.append(self.change(OLD_TOPIC, "MOVE", None, ("handoff", HANDOFF, f"{OLD_TOPIC}. We had cake.")))
        else:
            proposals.append(self.move(TASTE, "memory", "USER.md"))
        if self.host in ("hermes", "openclaw"):
            proposals.append(self.move(STEPS, "skill", "skills/certificates/SKILL.md"))
        self.write_plan(*proposals, *([self.fold()] if self.host == "hermes" else []))
        return self

    def agent_adds(self, text):
        self.agent_writes(lambda content: content + (DELIMITER + text if self.host == "hermes" else f"- {text}\n"))

    def agent_replaces(self, old, new):
        assert old in self.memory.read_text("utf-8")
        self.agent_writes(lambda content: content.replace(old, new))

    def agent_writes(self, change):
        draft = self.memory.with_name("draft")
        draft.write_text(change(self.memory.read_text("utf-8")), "utf-8")
        shutil.copymode(self.memory, draft)
        draft.replace(self.memory)

    def save(self):
        """Returns what puts the store and its state back as they are now."""
        copy = shutil.copytree(self.base, Path(tempfile.mkdtemp(dir=self.base.parent)) / "saved", symlinks=True)

        def reset():
            shutil.rmtree(self.base)
            shutil.copytree(copy, self.base, symlinks=True)

        return reset
