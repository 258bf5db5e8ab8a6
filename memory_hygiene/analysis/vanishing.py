"""Keeps the record of lasting text that left memory outside a merge."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from memory_hygiene.analysis.compare import passages_around
from memory_hygiene.analysis.gate import WITHHELD
from memory_hygiene.analysis.item import Item, read_entry
from memory_hygiene.analysis.standing import is_rule, may_be_unmarked_rule
from memory_hygiene.analysis.study import Study
from memory_hygiene.analysis.survival import may_be_translated, second_opinions, unsaid
from memory_hygiene.detect import poison
from memory_hygiene.detect.compare import Text, find_covered, missing
from memory_hygiene.detect.secrets.masking import has_placeholder
from memory_hygiene.detect.stale import Clause, Reading
from memory_hygiene.model import Category, Entry
from memory_hygiene.state.ledger import Ledger, Loss, changed_ids
from memory_hygiene.text.spans import SpanSet

if TYPE_CHECKING:
    from memory_hygiene.judge import Judge

LOSS_DAYS = 30
FACT_DAYS = 7
_MUCH = 2 / 3  # of an entry
_OPENING = 40  # characters. An entry that opens with a date is a diary note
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
    """An alarm for it would offer to bring it back. A mere warning may have been false, so it hides no loss."""
    judged = "malicious" in study.ledger.entries.get(entry_id, ())
    threats = (threat for threat in poison.scan(entry.text) if threat.severity != "note")
    return judged or any(threat.severity == "error" or threat.rule == "hidden-text" for threat in threats)


def _read(study: Study, entry: Entry) -> Reading:
    text = study.masker(entry.text).text  # the snapshot may be older than the knowledge of a secret
    return read_entry(entry, text, study.today)


def _watched(reading: Reading) -> list[Clause]:
    """The clauses that are worth keeping. What the audit asks to have taken out is not."""
    junk = SpanSet(cut.span for cut in reading.cuts if cut.category is not Category.STAMP)
    return [one for one in reading.clauses if one.lasting and not junk.touches(one.span) and _is_legible(one.text)]


def _loss(study: Study, key: str, entry: Entry, reading: Reading, lost: list[Clause]) -> Loss:
    """A rule is always worth telling. Facts are if they were much of their entry, and not details or a story."""
    much = sum(len(clause.text) for clause in lost) >= _MUCH * sum(len(clause.text) for clause in reading.clauses)
    story = any(start < _OPENING for start, _ in reading.dates)
    rule = any(is_rule(clause, entry, reading) for clause in lost) or (
        much and may_be_unmarked_rule(study, entry, reading)
    )
    clauses = [clause.text for clause in lost] if rule or (much and not story) else []
    return Loss(id=key, file=entry.file, day=study.today.isoformat(), clauses=clauses, fact=not rule)


def _is_legible(clause: str) -> bool:
    return not has_placeholder(clause) and clause != WITHHELD and UNREADABLE not in clause


def _moved(study: Study, clauses: Sequence[str]) -> set[str]:
    if not clauses:
        return set()
    # The fact store mirrors every add and forgets nothing, so a copy there is no move.
    passages = [passage.text for passage, _ in passages_around(study) if passage.kind != "fact-store"]
    covers = find_covered([Text(clause, ((0, len(clause)),)) for clause in clauses], passages)
    return {clauses[cover.text] for cover in covers if cover.sure}


def _lost_tonight(study: Study, gone: Mapping[str, Entry], fresh: Sequence[Item], judge: "Judge | None") -> list[Loss]:
    approved = _approved(study.ledger)
    readings = {
        key: _read(study, entry)
        for key, entry in gone.items()
        if key not in approved and not entry.kept_by_host and not _is_poison(study, key, entry)
    }
    watched = {key: _watched(reading) for key, reading in readings.items()}
    lost = unsaid(study, {gone[key]: [one.text for one in some] for key, some in watched.items()}, fresh)
    rules = {
        one.text: gone[key]
        for key, some in (watched.items() if judge else ())
        for one in some
        if is_rule(one, gone[key], readings[key])
    }
    judged = second_opinions(judge, study, rules, fresh) if judge and fresh else {}
    losses = []
    for key, some in watched.items():
        own = [one for one in some if judged.get(one.text, one.text in lost)]
        losses.append(_loss(study, key, gone[key], readings[key], own))
        if own == some and not any(one.text in judged for one in own) and may_be_translated(gone[key], fresh):
            losses[-1]["translated"] = True
    return losses


def _still_lost(study: Study, losses: list[Loss], fresh: Sequence[Item]) -> list[Loss]:
    """Only an entry that has just been written can have brought a clause back."""
    clauses, texts = [clause for loss in losses for clause in loss["clauses"]], [item.text for item in fresh]
    if not clauses or not texts:
        return losses
    lost = {clauses[index] for index in missing(clauses, texts)}
    return [{**loss, "clauses": [one for one in loss["clauses"] if one in lost]} for loss in losses]


def _has_lapsed(study: Study, loss: Loss) -> bool:
    minor = loss.get("fact") and loss["file"] not in study.emptied_files()
    return loss["day"] <= (study.today - timedelta(FACT_DAYS if minor else LOSS_DAYS)).isoformat()


def note_losses(study: Study, gone: Mapping[str, Entry], fresh: Sequence[Item], judge: "Judge | None") -> None:
    """A loss stays on record until the text is back, the owner has answered, or it has lapsed."""
    settled = {*gone, *study.by_id}
    earlier = [loss for loss in study.ledger.losses if not _has_lapsed(study, loss) and loss["id"] not in settled]
    losses = [*_still_lost(study, earlier, fresh), *_lost_tonight(study, gone, fresh, judge)]
    moved = _moved(study, [clause for loss in losses for clause in loss["clauses"]])
    for loss in losses:
        loss["clauses"] = [clause for clause in loss["clauses"] if clause not in moved]
    emptied = study.emptied_files()
    study.ledger.losses = [loss for loss in losses if loss["clauses"] or loss["file"] in emptied]
