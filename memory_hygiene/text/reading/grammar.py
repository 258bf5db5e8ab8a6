"""Finds the main verb of a clause and its tense, from the kinds of its words."""

from typing import Literal, NamedTuple

from memory_hygiene.text.cues import DATE, NOTHING, NUMBER, THING, VERSION, Hit

# "participle" is a past form that may as well describe as narrate: "backups stored in S3".
Tense = Literal["", "command", "present", "past", "participle", "progressive"]

PASTS = frozenset({"happened", "changed", "tried", "past", "stative", "told", "finished"})
_INFLECTED = PASTS - {"finished"}
_AUXILIARIES = frozenset({"be", "was", "have"})
_ONGOING = frozenset({"doing", "ing", "pursuit"})
_VERBS = _INFLECTED | _AUXILIARIES | _ONGOING | {"present", "command", "relative", "wish"}
_FINITE = frozenset({"present", "be", "have", "wish", "preference"})
_BEFORE_NOUN = frozenset({"article", "preposition", "means"})
_OBJECT = frozenset({"article", THING, NUMBER, VERSION})
_SKIPPED = frozenset({"filler", DATE})
_TIMES = frozenset({"recent", "today", "weekday"})
_NOT_COMMANDED = _INFLECTED | _AUXILIARIES | {"finished", "progress"}
_REACH = 4  # how many words a subject may have, where a first word could be verb or noun


class Verb(NamedTuple):
    tense: Tense
    kinds: frozenset[str] = NOTHING
    word: str = ""
    opens: bool = False  # the clause has no subject but the writer or the user
    predicate: Hit = (NOTHING, "")  # what follows "is"


_NONE = Verb("")


def _next_word(hits: list[Hit], index: int) -> int:
    index += 1
    while index < len(hits) and ("filler" in hits[index][0] or hits[index][1] == "been"):
        index += 1
    return index


def _kinds(hits: list[Hit], index: int) -> frozenset[str]:
    return hits[index][0] if index < len(hits) else NOTHING


def _soon(hits: list[Hit], index: int, wanted: frozenset[str]) -> bool:
    """Whether the words from `index` on are a subject, because a verb of a wanted kind follows them."""
    for kinds, _ in hits[index + 1 : index + 1 + _REACH]:
        if not wanted.isdisjoint(kinds):
            return True
        if "relative" in kinds or "condition" in kinds or "article" in kinds or "preposition" in kinds:
            break
    return False


def _after_auxiliary(hits: list[Hit], index: int, opens: bool) -> Verb:
    kinds, word = hits[index]
    at = _next_word(hits, index)
    if "final" in kinds:  # as in German, where the participle closes the clause
        at = next((later for later in range(len(hits) - 1, index, -1) if not PASTS.isdisjoint(hits[later][0])), at)
    following = hits[at] if at < len(hits) else (NOTHING, "")
    if not _ONGOING.isdisjoint(following[0]) and "was" not in kinds and ("be" in kinds or hits[at - 1][1] == "been"):
        return Verb("progressive", *following, opens)
    if "be" in kinds:
        return Verb("present", kinds, word, opens, following)
    if not PASTS.isdisjoint(following[0]):
        described = "have" in kinds and "stative" in following[0]
        return Verb("present" if described else "past", following[0], f"{word} {following[1]}", opens)
    return Verb("past" if "was" in kinds else "present", kinds, word, opens, following)


def _past_form(hits: list[Hit], index: int, opens: bool) -> Verb | None:
    kinds, word = hits[index]
    following = _kinds(hits, index + 1)
    if "stative" in kinds and "article" not in following:
        return Verb("participle", kinds, word, opens)
    if not _OBJECT.isdisjoint(following) or "told" in kinds:
        return Verb("past", kinds, word, opens)
    if _soon(hits, index, _FINITE):
        return None  # "failed jobs are retried"
    narrates = "means" not in following and (opens or "past" not in kinds)
    return Verb("past" if narrates else "participle", kinds, word, opens)


def main_verb(hits: list[Hit]) -> Verb:
    opens, before, best = True, NOTHING, _NONE
    for index, (kinds, word) in enumerate(hits):
        if not _VERBS.isdisjoint(kinds):
            in_noun = not _BEFORE_NOUN.isdisjoint(before) and "anaphor" not in before
            if "relative" in kinds and not opens:
                break
            if not _AUXILIARIES.isdisjoint(kinds) and not (opens and "command" in kinds):
                return _after_auxiliary(hits, index, opens)
            if "command" in kinds and opens:
                if not _OBJECT.isdisjoint(_kinds(hits, index + 1)) or not _soon(hits, index, _NOT_COMMANDED):
                    return Verb("command", kinds, word, opens)
            elif not _INFLECTED.isdisjoint(kinds) and "present" not in kinds:
                verb = None if in_noun else _past_form(hits, index, opens)
                if verb and verb.tense == "past":
                    return verb
                best = best if best.tense else verb or best
            elif ("present" in kinds or "wish" in kinds) and not in_noun:
                return Verb("present", kinds, word, opens)
            elif opens and not _ONGOING.isdisjoint(kinds) and not _soon(hits, index, _FINITE):
                return Verb("progressive", kinds, word, opens)
        if _SKIPPED.isdisjoint(kinds):
            opens = opens and (not _TIMES.isdisjoint(kinds) or ("on" in kinds and DATE in _kinds(hits, index + 1)))
            before = NOTHING if opens else kinds
    return best
