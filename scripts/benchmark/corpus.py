"""Seeded memory that looks real: mostly lasting text, with events, statuses, repeats and a few other languages."""

import random
import re
from pathlib import Path

DELIMITER = "\n§\n"


def _words(text: str) -> list[str]:
    return text.split(", ")


_SLOTS = {
    "thing": _words(
        "billing service, search index, mail relay, build cache, photo archive, staging cluster, mobile app, "
        "sensor hub, wiki, invoice exporter, job queue, auth proxy, design system, data lake, newsletter, "
        "backup volume, chat bot, thesis draft, booking form, weather feed, print server, media library, "
        "feature store, load balancer, landing page, crawler, ledger sync, video encoder, map tiles, status page"
    ),
    "tool": _words(
        "Postgres, Redis, Docker, Terraform, nginx, Grafana, uv, pnpm, Ansible, SQLite, Caddy, Kafka, ffmpeg, "
        "restic, Obsidian, Tailscale, Playwright, Celery, Vite, Prometheus, Pandoc, Home Assistant, Helm, DuckDB"
    ),
    "act": _words(
        "restart, rebase, delete, publish, resize, rename, reindex, archive, merge, format, export, throttle, "
        "benchmark, roll back, reconfigure, pause, compress, translate, rotate, mirror"
    ),
    "did": _words("Fixed, Migrated, Upgraded, Rebuilt, Shipped, Replaced, Moved, Debugged, Cleaned up, Launched"),
    "fault": _words(
        "time-out, memory leak, race condition, encoding bug, flaky test, cache stampede, off-by-one error, "
        "deadlock, broken redirect, clock drift, disk alert, slow query"
    ),
    "when": _words(
        "on Fridays, during office hours, before a release, without a fresh backup, at the end of the month, "
        "while a sync is running, on battery power, over the guest network, after midnight, in a shared branch"
    ),
    "style": _words(
        "short summaries, tables over prose, metric units, plain language, small commits, dark themes, "
        "worked examples, written agendas, voice notes, diagrams first, British spelling, weekly digests"
    ),
    "role": _words("owns, reviews, maintains, pays for, is on call for, designed, audits, documents"),
}
_LASTING = (
    "Never {act} the {name} {thing} {when}",
    "Always {act} the {thing} of {name} with {tool}, not by hand",
    "The {name} {thing} runs on {tool} at {host}, port {port}",
    "{person} {role} the {name} {thing}",
    "{person} prefers {style} for anything about {name}",
    "Config for {name} lives in {path}, and its logs are kept for {few} days",
    "If {name} shows a {fault}, {act} {tool} first, because the {thing} holds a lock",
    "{name} needs `{command}` before the {thing} can start",
    "The {thing} in {name} accepts at most {many} requests a minute ({tool} enforces it)",
    "Use {tool} for {name}; {person} dislikes having to {act} things {when}",
)
_STALE = (
    "{did} the {name} {thing} on {date}",
    "{did} a {fault} in {name} v{few}.{few}.{few}, {many} tests passing",
    "Currently waiting on {person} to {act} the {name} {thing}",
    "As of {date} the {thing} of {name} has {many} open tickets",
    "To set up {name}: 1. Run `{command}`. 2. Edit {path}. 3. {act} {tool}",
)
FINISHED = "{date}: Fixed a {fault} in the {name} {thing}."  # its move is recommended
_FOREIGN = (
    "{name} 的数据保存在 {path}，不要直接修改",
    "Никогда не перезапускать {name} на {host} без резервной копии",
    "O serviço {name} usa {tool} na porta {port}",
    "{person} möchte, dass {name} immer mit {tool} gebaut wird",
    "El {date} se actualizó {name} a la versión {few}.{few}",
    "{person} préfère que {name} soit toujours testé avec {tool}",
    "Không bao giờ xóa {path} khi {name} đang chạy",
)
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "ar", "en")]


class Writer:
    def __init__(self, seed: int, foreign: float = 0) -> None:
        """`foreign` is the share of entries that are not in English."""
        self.random, self.foreign = random.Random(seed), foreign

    def _name(self) -> str:
        return "".join(self.random.choices(_SYLLABLES, k=self.random.randint(2, 3)))

    def _slot(self, slot: str, name: str) -> str:
        number, pick = self.random.randint, self.random.choice
        makers = {
            "name": lambda: name,
            "person": lambda: self._name().capitalize(),
            "host": lambda: f"{self._name()}.example.net",
            "path": lambda: f"/srv/{name}/{self._name()}.{pick(('toml', 'yaml', 'json'))}",
            "command": lambda: f"{name}ctl {self._name()} --{self._name()}",
            "date": lambda: f"2026-{number(1, 11):02}-{number(1, 28):02}",
            "port": lambda: str(number(1024, 9999)),
            "few": lambda: str(number(2, 30)),
            "many": lambda: str(number(31, 900)),
        }
        return makers[slot]() if slot in makers else pick(_SLOTS[slot])

    def _entry(self) -> str:
        forms = self.random.sample(_LASTING, self.random.randint(1, 4))
        if self.random.random() < 0.25:
            forms[-1] = self.random.choice(_STALE)
        if self.random.random() < self.foreign:
            forms = [self.random.choice(_FOREIGN)]
        return self.fill(". ".join(forms) + ".")

    def fill(self, form: str) -> str:
        name = self._name()
        return re.sub(r"\{(\w+)\}", lambda match: self._slot(match[1], name), form)

    def entries(self, count: int) -> list[str]:
        written: list[str] = []
        while len(written) < count:
            repeat = written and self.random.random() < 0.03
            written.append(self.random.choice(written).replace(" the ", " ", 1) if repeat else self._entry())
        return written


def write_home(home: Path, entries: int, foreign: float, seed: int) -> None:
    """A Hermes home whose ceilings fit its size, with a quarter of the entries in USER.md."""
    texts = Writer(seed, foreign).entries(entries)
    (home / "memories").mkdir(parents=True)
    (home / "memories/MEMORY.md").write_text(DELIMITER.join(texts[entries // 4 :]), "utf-8")
    (home / "memories/USER.md").write_text(DELIMITER.join(texts[: entries // 4]), "utf-8")
    limit = max(2200, entries * 200)
    (home / "config.yaml").write_text(f"memory:\n  memory_char_limit: {limit}\n  user_char_limit: {limit}\n")


def write_project(folder: Path, topics: int, seed: int) -> None:
    """A Claude Code store: an index, and topic files of about 4 KB with a few sections each."""
    writer, index = Writer(seed), ["# Memory", ""]
    folder.mkdir(parents=True)
    for number in range(topics):
        hook, *entries = writer.entries(writer.random.randint(10, 40))
        title, name = " ".join(hook.split()[:4]), f"project_{number}.md"
        lines = ["---", f"name: {title}", f'description: "{hook.partition(". ")[0]}"', "type: project", "---"]
        for at, entry in enumerate(entries):
            lines += ["", f"## {writer.random.choice(_SLOTS['thing']).capitalize()}", ""] * (at % 6 == 0)
            lines += [f"- {entry}"]
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
        index.append(f"- [{title}]({name}) — {hook.partition('. ')[0]}")
    index += [writer.fill(f"- {FINISHED}") for _ in range(5)]
    (folder / "MEMORY.md").write_text("\n".join(index) + "\n", "utf-8")
