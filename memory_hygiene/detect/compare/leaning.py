"""Which sentences can leave a text, so that what stays reads and means the same."""

from collections.abc import Container

from memory_hygiene.detect.compare.entry import Entry, Sentence
from memory_hygiene.detect.compare.values import Text
from memory_hygiene.detect.compare.words import reader_for
from memory_hygiene.model import Span
from memory_hygiene.text.spans import touches


def free_spans(text: Text, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """Of these clauses, those that make up whole sentences on which the rest of the text does not lean."""
    entry = Entry(text, reader_for((text.text,)))
    inside = [at for at, one in enumerate(entry.sentences) if all(touches(span, spans) for span in one.spans)]
    return entry.spans(free(entry, set(inside)))


def free(entry: Entry, wanted: Container[int]) -> list[int]:
    going = []
    following = None  # the next sentence that stays
    for at in reversed(range(len(entry.sentences))):
        if at in wanted and (following is None or not _leans_on(entry, following, at)):
            going.append(at)
        elif entry.sentences[at].words:
            following = at
    return going


def goes_on(later: Sentence) -> bool:
    """Whether a sentence picks up something from the one before it."""
    ends = [*later.words[:1], *later.words[-1:]]
    picks_up = (
        "refer" in later.kinds
        or any(word.kind == "except" for word in ends)
        or any(word.low in ("instead", "them") for word in later.words)
    )
    return picks_up or (bool(later.words) and later.words[0].kind in ("mark", "why", "after", "and"))


def _leans_on(entry: Entry, following: int, at: int) -> bool:
    sentence, later = entry.sentences[at], entry.sentences[following]
    if (at == 0 and entry.start) or sentence.announces or goes_on(later):
        return True
    if not sentence.words:
        return False
    if later.words[0].kind == "user" and not (later.personal or sentence.personal):
        return True  # "she", of someone whom the sentence names
    afresh = bool(later.label) or later.mood in ("wish", "trait") or later.words[0].kind == "limit"
    if sentence.words[0].kind == "limit":
        return not afresh  # it may be one more thing to do on that condition
    if sentence.negated and not (afresh or later.negated) and entry.is_joined(at, following):
        return True  # it says what to do instead
    if at and not entry.sets_topic(at):
        return False
    own_subject = afresh or (later.mood != "order" and any(word.exact in later.names for word in later.words[:2]))
    if sentence.is_rule and not sentence.label and sentence.names and (own_subject or not later.is_rule):
        return not own_subject  # "Use Postgres. Port is 5433."
    subject = sentence.subject()
    if at == 0:
        return bool(subject) and (bool(sentence.label) or not later.personal)
    return any(firm and key not in entry.sentences[0].terms and key not in later.terms for key, firm in subject.items())
