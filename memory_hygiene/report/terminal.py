"""The whole audit in a terminal, store by store. summary.py has the short form."""

from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.model import Finding
from memory_hygiene.report import words
from memory_hygiene.report.screen import Screen
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.pointer import shortest

_SHOWN_FILES = 8
_SHOWN_MEMORIES = 50


def show_finding(screen: Screen, finding: Finding, rules: str = "") -> None:
    prose, command = words.split_command(finding.message)
    level = (f"{finding.severity:<8}", finding.severity)
    screen.add(level, (rules or finding.rule, "bold"), f"  {prose}", indent=2, hang=8)
    if finding.excerpt and finding.entry is None:
        screen.add((finding.excerpt, "marked"), indent=10)
    if command:
        screen.command("", command, indent=10)


def show_files(screen: Screen, audit: Audit, store: StoreAudit, most: int = _SHOWN_FILES) -> None:
    documents = [one for one in store.study.store.documents if one.raw is not None or one.entries]
    shown = [one for one in documents if one.role != "topic" and (one.loaded or one.role != "beside")][:most]
    for document in shown:
        tokens = f"{'' if audit.exact else '~'}{store.cost.files[document.name]:,} tokens"
        details = f"  {words.counted(len(document.entries), 'entry', 'entries')}, {tokens}"
        screen.gauge(one_line(document.name), document.size, document.limit, (details, "dim"))
        if document.line_limit:
            screen.gauge(" " * len(document.name), document.lines, document.line_limit, ("  lines", "dim"))
        if lost := sum(
            len(one.related) for one in store.findings if (one.rule, one.file) == ("cut-off", document.name)
        ):
            # A limit on lines can bind while the gauge of characters looks fine.
            unseen = words.counted(lost, "entry", "entries")
            screen.add((f"cut off: the agent never sees {unseen}", "error"), indent=12)
    topics = sum(one.role == "topic" for one in documents)
    if more := len(documents) - len(shown) - topics:
        screen.add((f"and {words.counted(more, 'more file')}", "dim"), indent=2)
    if topics:
        screen.add((f"and {words.counted(topics, 'topic file')}, read on demand", "dim"), indent=2)


def _findings(screen: Screen, store: StoreAudit, notes: bool) -> None:
    shown = [finding for finding in store.findings if notes or finding.severity != "note"]
    for file, item, findings in words.by_place(store, shown):
        screen.blank()
        if item:
            key = f" {one_line(store.study.masker(item.entry.key).text, 40)}," if item.entry.key else ""
            screen.add(
                (one_line(item.label), "bold"), (f" {key} line {item.entry.line}, {words.age(item)}", "dim"), hang=2
            )
            pieces = words.marked(item.text, [span for finding in findings for span in finding.spans])
            screen.add(*((text, "marked" if hit else "") for text, hit in pieces), indent=2)
        else:
            screen.add((one_line(file), "bold"))
        alike: dict[tuple[str, ...], list[Finding]] = {}
        for finding in findings:
            alike.setdefault((finding.severity, finding.message, finding.excerpt * (not item)), []).append(finding)
        for finding, *others in alike.values():
            show_finding(screen, finding, ", ".join(dict.fromkeys(one.rule for one in (finding, *others))))
            for other in finding.related[:1] if finding.group == "redundancy" else ():
                screen.add((one_line(store.study.by_ref[other].text, 200), "dim"), indent=10)


def _memories(screen: Screen, store: StoreAudit, notes: bool) -> None:
    """The flagged ones come last, where they stay in sight."""
    rows, closing = words.memory_verdicts(store)
    others = [(name, reason) for name, flagged, reason in rows if not flagged]
    if len(others) > _SHOWN_MEMORIES and not notes:
        screen.add((f"{len(others):,} not flagged, listed in the report and with --notes", "dim"), indent=2)
        others = []
    for name, reason in others:
        label = "clean" if reason.startswith("Clean: ") else "unknown"
        screen.add(
            (f"{label:<8}", "dim"), one_line(name), (f"  {reason.removeprefix('Clean: ')}", "dim"), indent=2, hang=8
        )
    for name, flagged, reason in rows:
        if flagged:
            screen.add(("flagged ", "error"), one_line(name), f"  {reason}", indent=2, hang=8)
    screen.blank()
    screen.add((closing, "bold"))


def _store(screen: Screen, audit: Audit, store: StoreAudit, notes: bool) -> None:
    source = store.study.store
    kind = f"  {source.host}: {one_line(source.title)}" if source.title else f"  {source.host}"
    screen.add((one_line(words.short_path(source.path)), "bold"), (kind, "dim"), hang=2)
    if store.remote:
        _memories(screen, store, notes)
    else:
        show_files(screen, audit, store)
        _findings(screen, store, notes)
    screen.blank()
    show_closing(screen, audit, store)


def show_closing(screen: Screen, audit: Audit, store: StoreAudit) -> None:
    for remark in store.remarks:
        screen.add((remark, "dim"))
    screen.add((words.summary(store), "bold"), " ", words.cost_line(audit, store))
    if store.report:
        screen.command("Report: ", shortest(store.report))
    if store.study.host and any(map(words.merge_helps, store.findings)):
        screen.command("Next:   ", f"memory-hygiene merge {store.study.arguments}")


def render_audit(audit: Audit, screen: Screen, notes: bool = False) -> str:
    for store in audit.stores:
        screen.blank()
        _store(screen, audit, store, notes)
    if line := words.judge_line(audit):
        screen.add(line)
    return screen.take()
