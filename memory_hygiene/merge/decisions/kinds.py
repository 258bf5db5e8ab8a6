"""The kinds of decision: what each is called, and how much it matters. A new `Category` needs a line here."""

from enum import IntEnum
from typing import NamedTuple

from memory_hygiene.model import Category, Proposal


class Rank(IntEnum):
    UNSAFE = 0
    NOT_LOADED = 1
    LOST = 2
    ROOM = 3  # tidying, in a file that is tight
    ASKED = 4  # always a decision, whatever it saves
    TIDY = 5
    NOTHING = 6


class Kind(NamedTuple):
    rank: Rank
    title: str  # with {things} and {files}
    thing: str
    things: str
    step: str = "Propose"
    moves_lasting_text: bool = False  # it is asked after the junk in the same file


_OUT = "Move {things} out of {files}"
_REMOVE = "Remove {things} from {files}"
SECRET = Kind(Rank.UNSAFE, _OUT, "secret", "secrets")
_FINISHED = Kind(Rank.TIDY, _OUT, "finished job", "finished jobs")
_STATUS = Kind(Rank.TIDY, _OUT, "old status note", "old status notes")
OUTDATED = (_FINISHED, _STATUS)
_REPEAT = Kind(Rank.TIDY, _REMOVE, "repeat", "repeats", "Dedupe")
_CHECKED = Kind(Rank.ASKED, "Shorten {things} in {files}, with the same meaning", "entry", "entries")
_OTHER = Kind(Rank.ASKED, "Change {things} in {files}", "entry", "entries")
_KEEP = Kind(Rank.NOTHING, "Look over {things} of {files}", "entry", "entries")
_KINDS = {
    Category.SECRET: SECRET,
    Category.POISON: Kind(Rank.UNSAFE, _REMOVE, "suspicious instruction", "suspicious instructions"),
    Category.SENSITIVE: Kind(Rank.UNSAFE, _REMOVE, "sensitive entry", "sensitive entries"),
    Category.REPAIR: Kind(Rank.NOT_LOADED, "Repair {files}, so that the agent reads it properly", "", ""),
    Category.RESTORE: Kind(Rank.LOST, "Restore {things} to {files}", "lost rule", "lost rules"),
    Category.ORPHAN: Kind(Rank.ASKED, "Add {things} to the index", "unlisted topic file", "unlisted topic files"),
    Category.CONTRADICTION: Kind(Rank.ASKED, "Settle {things} in {files}", "contradiction", "contradictions", "Dedupe"),
    Category.DISAGREEMENT: Kind(Rank.ASKED, "Make {files} agree with another agent's memory", "", "", "Dedupe"),
    Category.SHARED_RULE: Kind(Rank.ASKED, "Share {things} of {files} with all projects", "rule", "rules", "Dedupe"),
    Category.DRIFT: Kind(Rank.ASKED, _REMOVE, "mention of something that is gone", "mentions of things that are gone"),
    Category.PERSONAL: Kind(Rank.ASKED, _REMOVE, "personal detail", "personal details"),
    Category.TINY_SKILL: Kind(Rank.ASKED, "Fold {things} into memory", "one-line skill", "one-line skills"),
    Category.TAUGHT: Kind(Rank.ASKED, f"{_OUT}, as you taught", "entry", "entries"),
    Category.REWORDED: Kind(Rank.ASKED, "Reword {things} in {files}", "entry", "entries"),
    **dict.fromkeys((Category.EVENT, Category.SECTION, Category.VERSION), _FINISHED),
    **dict.fromkeys((Category.STATUS, Category.PASSING, Category.EXPIRED), _STATUS),
    **dict.fromkeys((Category.DUPLICATE, Category.COVERED), _REPEAT),
    Category.STAMP: Kind(Rank.TIDY, _REMOVE, "date stamp", "date stamps"),
    Category.DEBRIS: Kind(Rank.TIDY, _REMOVE, "template leftover", "template leftovers"),
    Category.PROCEDURE: Kind(Rank.TIDY, _OUT, "how-to", "how-tos", moves_lasting_text=True),
    Category.MISFILED: Kind(Rank.TIDY, _OUT, "misfiled entry", "misfiled entries", moves_lasting_text=True),
    Category.DETAIL: Kind(Rank.TIDY, "Shorten {things} in {files}", "index line", "index lines"),
    Category.ROOM: Kind(Rank.TIDY, f"{_OUT}, to look up when needed", "fact", "facts", moves_lasting_text=True),
}


def kind_of(proposal: Proposal) -> Kind:
    if proposal.action == "KEEP":
        return _KEEP
    if proposal.category is Category.REWORDED and proposal.verdict == "same":
        return _CHECKED
    return _KINDS.get(proposal.category, _OTHER)
