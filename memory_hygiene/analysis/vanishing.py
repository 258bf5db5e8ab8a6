"""Keeps the record of lasting text that left memory outside a merge."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from memory_hygiene.analysis.compare import passages_around
from memory_hygiene.analysis.gate import WITHHELD
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.study import Study
from memory_hygiene.analysis.traces import Traces
from memory_hygiene.detect import poison
from memory_hygiene.detect.compare import Text, find_covered, missing, says
from memory_hygiene.detect.compare.verbatim import changed_clauses
from memory_hygiene.detect.secrets.masking import has_placeholder
from memory_hygiene.detect.stale import read
from memory_hygiene.model import Entry
from memory_hygiene.state.ledger import Ledger, Loss, changed_ids
from memory_hygiene.text.spans import touches

LOSS_DAYS = 30
UNREADABLE = "\ufffd"  # stands for a bad byte


def _approved(ledger: Ledger) -> set[str]:
    """The entries that the owner agreed to change. An agent that was left the edits may take days over them."""
    ids: set[str] = set()
    for merge in ledger.merges:
        if merge["state"] != "undone":
            ids |= changed_ids(merge)
            ids.difference_update(merge["produced"])
    return ids


def _is_poison(study: Study, entry_id: str, entry: Entry) -> bool:
    """An alarm for it would offer to bring it back."""
    judged = "malicious" in study.ledger.entries.get(entry_id, ())
    return judged or any(threat.severity != "note" for threat in poison.scan(entry.text))


def _clauses(study: Study, entry: Entry) -> dict[str, bool]:
    """Each clause, and whether it is worth keeping. What the audit asks to have taken out is not."""
    text = study.masker(entry.text).text  # the snapshot may be older than the knowledge of a secret
    reading = read(text, study.today, entry.headings, study.settings.history_words, entry.kind == "code")
    junk = [cut.span for cut in reading.cuts if cut.category != "stamp"]
    return {one.text: one.lasting and not touches(one.span, junk) and _is_legible(one.text) for one in reading.clauses}


def _is_legible(clause: str) -> bool:
    return not has_placeholder(clause) and clause != WITHHELD and UNREADABLE not in clause


def _unsaid(study: Study, clauses: Sequence[str]) -> set[str]:
    texts = [item.text for item in study.items]
    return {clauses[index] for index in missing(clauses, texts)} if clauses else set()


def _moved(study: Study, clauses: Sequence[str]) -> set[str]:
    if not clauses:
        return set()
    # The fact store mirrors every add and forgets nothing, so a copy there is no move.
    passages = [passage.text for passage, _ in passages_around(study) if passage.kind != "fact-store"]
    covers = find_covered([Text(clause, ((0, len(clause)),)) for clause in clauses], passages)
    return {clauses[cover.text] for cover in covers if cover.sure}


def _lost_tonight(study: Study, gone: Mapping[str, Entry], fresh: Sequence[Item]) -> list[Loss]:
    clauses = {key: _clauses(study, entry) for key, entry in gone.items()}
    approved = _approved(study.ledger)
    watched = {
        key: [clause for clause, lasting in clauses[key].items() if lasting]
        for key, entry in gone.items()
        if key not in approved and not entry.pinned and not _is_poison(study, key, entry)
    }
    lasting = [clause for some in watched.values() for clause in some]
    lost = _unsaid(study, lasting)
    if lasting and fresh:
        traces = Traces([clause for some in clauses.values() for clause in some], [item.text for item in fresh])
        changed = {lasting[at] for at in changed_clauses(lasting, [item.text for item in fresh])}
        lost = {
            one
            for one in lasting
            if (one in lost and not traces.reworded(one)) or (one in changed and _is_cut(study, traces, one))
        }
    return [
        Loss(id=key, file=gone[key].file, day=study.today.isoformat(), clauses=[one for one in some if one in lost])
        for key, some in watched.items()
    ]


def _is_cut(study: Study, traces: Traces, clause: str) -> bool:
    if traces.lost_its_guard(clause) and not any(says(item.text, clause) for item in study.items):
        return True
    return any(
        not traces.still_said(clause, piece, (one.text for one in study.items)) for piece in traces.cut_down(clause)
    )


def _still_lost(study: Study, losses: list[Loss], fresh: Sequence[Item]) -> list[Loss]:
    """Only an entry that has just been written can have brought a clause back."""
    clauses, texts = [clause for loss in losses for clause in loss["clauses"]], [item.text for item in fresh]
    if not clauses or not texts:
        return losses
    traces = Traces(clauses, texts)
    lost = {clauses[index] for index in missing(clauses, texts)}
    lost.update(clause for clause in clauses if traces.lost_its_guard(clause) or traces.cut_down(clause))
    return [{**loss, "clauses": [one for one in loss["clauses"] if one in lost]} for loss in losses]


def note_losses(study: Study, gone: Mapping[str, Entry], fresh: Sequence[Item]) -> None:
    """A loss stays on record until the text is back, a merge has shown it, or it is a month old."""
    oldest = (study.today - timedelta(LOSS_DAYS)).isoformat()
    settled = {*gone, *study.by_id}
    earlier = [loss for loss in study.ledger.losses if loss["day"] > oldest and loss["id"] not in settled]
    losses = [*_still_lost(study, earlier, fresh), *_lost_tonight(study, gone, fresh)]
    moved = _moved(study, [clause for loss in losses for clause in loss["clauses"]])
    for loss in losses:
        loss["clauses"] = [clause for clause in loss["clauses"] if clause not in moved]
    emptied = study.emptied_files()
    study.ledger.losses = [loss for loss in losses if loss["clauses"] or loss["file"] in emptied]
