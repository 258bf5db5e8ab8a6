"""The two questions of shortening. The third, whether a draft says the same, is `Judge.check`."""

from memory_hygiene.judge.questions import ID, ID_OR_NULL, TEXT, TEXT_OR_NULL, Question, one_of

STALE = ("event", "status", "stamp", "debris")
SHORTEN = Question(
    "shorten",
    "edits",
    {
        "entry": ID,
        "action": one_of(*STALE, "lasting", "repeat", "merge", "contradiction", "mend", "shorten"),
        "reason": TEXT_OR_NULL,
        "quote": TEXT_OR_NULL,
        "other": ID_OR_NULL,
        "text": TEXT_OR_NULL,
    },
    shared=("wording",),
)
REVISE = Question("revise", "wordings", {"entry": ID, "text": TEXT}, shared=("wording",))
