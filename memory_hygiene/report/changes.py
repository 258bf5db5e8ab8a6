"""Before and after, for a terminal: one proposal, a whole plan, or whole files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher

from memory_hygiene.model import Plan, Proposal, Questions, Store
from memory_hygiene.report import words
from memory_hygiene.report.screen import Screen, Segment
from memory_hygiene.state.history import Commit
from memory_hygiene.text.inert import one_line

_TOKEN = r"\[SECRET-\d+\]|[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]+|\s+|."
_MAX_TOKENS = 3000  # matching is quadratic
_MAX_FINE = 500  # words or lines. difflib marks longer runs, which read better, but its time can be cubic
_MAX_PAIRED_LINES = 200
_CONTEXT = 30  # characters
_ACTION_STYLES = {"KEEP": "good", "TRIM": "warning", "MOVE": "command", "REMOVE": "error"}
_SPACER = re.compile(r"\s*§?\s*")


def _opcodes(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    if max(len(old), len(new)) <= _MAX_FINE:
        return SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.opcodes(old, new).as_list()


def word_diff(before: str, after: str) -> list[Segment]:
    """`before` with what leaves as "cut", and what is new as "added"."""
    old, new = re.findall(_TOKEN, before), re.findall(_TOKEN, after)
    if max(len(old), len(new)) > _MAX_TOKENS:
        return [(before, "cut"), (after, "added")]
    opcodes = _opcodes([*map(str.casefold, old)], [*map(str.casefold, new)])
    # A lone space or comma that happens to match would break a cut into confetti.
    blocks = [
        (start, other, end - start)
        for kind, start, end, other, _ in opcodes
        if kind == "equal" and (start == other == 0 or re.search(r"\w", "".join(old[start:end])))
    ]
    segments, left, right = [], 0, 0
    for start, other, size in [*blocks, (len(old), len(new), 0)]:
        gone, come = "".join(old[left:start]), "".join(new[right:other])
        if gone == come:
            segments.append((gone, ""))
        else:
            segments += [(gone, "cut"), (come if re.search(r"\w", come) or not gone else "", "added")]
        segments.append(("".join(old[start : start + size]), ""))
        left, right = start + size, other + size
    return [segment for segment in segments if segment[0]]


def brief_diff(before: str, after: str) -> list[Segment]:
    """A word diff on one line, with only a little of each long stretch that stays."""
    segments = [(re.sub(r"\s*\n\s*", " / ", text), style) for text, style in word_diff(before, after)]
    last = len(segments) - 1
    return [
        (f"{text[:_CONTEXT]} … {text[-_CONTEXT:] * (at < last)}", style)
        if not style and len(text) > 3 * _CONTEXT
        else (text, style)
        for at, (text, style) in enumerate(segments)
    ]


def _use(asked: Questions) -> str:
    if not asked.lasting:
        return "Nothing in this entry stays true for long."
    need = "needs this entry in every chat" if asked.needed_at_start else "could look this entry up when it needs it"
    return f"The agent {need}." + " It guards against a mistake." * asked.prevents_mistake


def show_proposal(screen: Screen, proposal: Proposal, exact: bool, twin: tuple[str, str] | None = None) -> None:
    """`twin` is the label and text of the closest other entry."""
    standing = ("recommended", "good") if proposal.recommended else ("your call", "warning")
    standing = ("as you changed it", "warning") if proposal.author == "owner" else standing
    # The finding's name, unless the owner has made something else of the proposal.
    name = "" if proposal.author == "owner" else ", ".join(proposal.rules[:2]) or proposal.category
    name += f", verdict {proposal.verdict}" if name and proposal.verdict else ""
    action = (proposal.action, _ACTION_STYLES[proposal.action])
    screen.add(
        (proposal.id, "bold"),
        "  ",
        action,
        " ",
        (one_line(words.where(proposal)), "bold"),
        f"  {name}, " if name else "  ",
        standing,
    )
    screen.field("Why", proposal.reason)
    before = "" if proposal.category == "restore" and not proposal.entry else proposal.before  # it is not there now
    if before:
        after = proposal.before if proposal.action == "KEEP" else proposal.after or ""
        screen.field("Now", *(part for part in word_diff(proposal.before, after) if part[1] != "added"))
    if proposal.action != "KEEP" and before:
        screen.field("After", proposal.after or ("nothing stays in this place", "dim"))
    if twin:
        screen.field("Compare", (f"{one_line(twin[0])}  ", "dim"), one_line(twin[1], 400))
    for destination in proposal.destinations:
        screen.field("Goes to", (one_line(destination.path), "command"), (f" ({destination.kind})", "dim"))
        if not before:
            screen.field("Adds", destination.text)
    if proposal.action != "KEEP":
        if not proposal.destinations and words.takes_text_out(proposal) and proposal.category != "sensitive":
            screen.field("Goes to", "the history alone")
        tokens = f"{proposal.token_delta:+,} tokens{'' if exact else ' (estimate)'}"
        risk = (proposal.risk, {"low": "good", "medium": "warning", "high": "error"}[proposal.risk])
        screen.field("Change", f"{proposal.char_delta:+,} chars, {tokens}; risk ", risk)
        screen.field("Test", proposal.retrieval_test)
    if words.takes_text_out(proposal) and not (proposal.after or proposal.twin or proposal.category == "poison"):
        screen.field("Use", (_use(proposal.questions), "dim"))
    if proposal.depends_on:
        screen.field("Needs", ", ".join(proposal.depends_on))


def render_plan(plan: Plan, store: Store, screen: Screen) -> str:
    recommended = sum(proposal.recommended for proposal in plan.proposals)
    screen.add(
        (one_line(words.short_path(plan.store)), "bold"),
        f"  {words.fills(store)}  {words.counted(len(plan.proposals), 'proposal')}, {recommended} recommended",
        hang=2,
    )
    for proposal in plan.proposals:
        screen.blank()
        show_proposal(screen, proposal, plan.exact_tokens)
    for one in plan.rejected:
        screen.blank()
        screen.add((f"Rejected draft for {one_line(one.file)} #{one.entry}: ", "error"), one_line(one.reason), hang=2)
    for remark in plan.remarks:
        screen.blank()
        screen.add(remark)
    return screen.take()


def show_log(screen: Screen, commits: Iterable[Commit]) -> None:
    for commit in commits:
        style = "bold" if commit.merge and commit.kind != "before" else ""
        screen.add((f"{commit.id[:8]}  {commit.when:%Y-%m-%d %H:%M}  ", "dim"), (commit.subject, style), hang=28)
        for line in filter(None, commit.body.splitlines()):
            screen.add(line, indent=4, hang=2)


def _is_edit_of(new: str, old: str) -> bool:
    changes = word_diff(old, new)
    return sum(len(text) for text, style in changes if not style) > 0.6 * len(new)


def _show_lines(screen: Screen, old: list[str], new: list[str]) -> None:
    """A line that was only edited stands once, with its changes marked."""
    pairable = len(old) <= _MAX_PAIRED_LINES
    for line in old:
        if pairable and new and _is_edit_of(new[0], line):
            screen.add(("~ ", "warning"), *word_diff(line, new.pop(0)), hang=2)
        else:
            screen.add(("- ", "error"), (line, "gone"), hang=2)
    for line in new:
        screen.add(("+ ", "good"), line, hang=2)


def show_diff(screen: Screen, before: Mapping[str, str], after: Mapping[str, str]) -> bool:
    """The changed lines of masked files. Returns whether there were any."""
    names = [name for name in {**before, **after} if before.get(name) != after.get(name)]
    for name in names:
        screen.blank()
        screen.add((one_line(name), "bold"), ("" if name in after else "  deleted", "error"))
        old, new = (
            [line for line in files.get(name, "").split("\n") if not _SPACER.fullmatch(line)]
            for files in (before, after)
        )
        for kind, start, end, other, other_end in _opcodes(old, new):
            if kind != "equal":
                _show_lines(screen, old[start:end], new[other:other_end])
        if old == new:
            screen.add(("Only its form changes.", "dim"), indent=2)
    return bool(names)
