"""Finds the main verb of a clause and its tense, from the kinds of its words."""

from typing import Literal, NamedTuple

from memory_hygiene.detect.stale.cues import DATE, NOTHING, NUMBER, THING, VERSION, Hit

# "participle" is a past form that may as well describe as narrate: "backups stored in S3".
Tense = Literal["", "command", "present", "past", "participle", "progressive"]

_INFLECTED = frozenset({"happened", "handled", "changed", "adopted", "tried", "past", "stative", "told"})
_PASTS = _INFLECTED | {"finished"}
_AUXILIARIES = frozenset({"be", "was", "have"})
_HAPPENED = frozenset({"happened"})
_WAS = frozenset({"was"})
_ONGOING = frozenset({"doing", "engaged", "ing", "pursuit"})
_VERBS = _INFLECTED | _AUXILIARIES | _ONGOING | {"present", "command", "base", "determiner", "relative", "wish"}
_FINITE = frozenset({"present", "be", "have", "wish", "preference"})
_BEFORE_NOUN = frozenset({"article", "preposition", "means"})
_OBJECT = frozenset({"article", THING, NUMBER, VERSION})
_SKIPPED = frozenset({"filler", DATE, "recent", "today", "weekday", "now"})
_NOT_COMMANDED = (_INFLECTED - {"stative", "past"}) | _AUXILIARIES | {"finished", "progress"}
_ENDS_SUBJECT = frozenset({"relative", "condition", "article", "preposition", "means", "conjunction", "till"})
_NO_NOUN = _ENDS_SUBJECT | _SKIPPED | {"cause", "on", "reacted", "state", NUMBER, VERSION}
_BARE = frozenset({"command", "base"})
_NO_PLURAL = _ENDS_SUBJECT | _AUXILIARIES | {"filler", "rule", "habit", "present"}
_REACH = 4  # how many words a subject may have, where a first word could be verb or noun
_NO_WORD: Hit = (NOTHING, "")


class Verb(NamedTuple):
    tense: Tense
    kinds: frozenset[str] = NOTHING
    word: str = ""
    opens: bool = False  # the clause has no subject but the writer or the user
    finite: bool = False  # an auxiliary, a pronoun or an object shows that it is a verb and no adjective
    predicate: Hit = _NO_WORD  # what follows "is"
    at: int = 0  # its place among the words, for a past form


_NONE = Verb("")


def _hit(hits: list[Hit], index: int) -> Hit:
    return hits[index] if index < len(hits) else _NO_WORD


def is_plural(hit: Hit) -> bool:
    """Whether an English word looks like a plural noun, or like a verb after "it"."""
    kinds, word = hit
    return word[-1:] == "s" and word[-2:-1] not in "sui" and word.isalpha() and _NO_PLURAL.isdisjoint(kinds)


def _follows_plural(hits: list[Hit], index: int) -> bool:
    """Whether a word that could give an order is the verb of a plural: "reports say so"."""
    bare = index + 1 < len(hits) and not _BARE.isdisjoint(hits[index][0])
    return bare and is_plural(hits[index - 1]) and _commands(hits, index)


def _soon(hits: list[Hit], index: int, wanted: frozenset[str], reach: int = _REACH) -> bool:
    """Whether the words from `index` on are a subject, because a verb of a wanted kind follows them."""
    for kinds, _ in hits[index + 1 : index + 1 + reach]:
        if not wanted.isdisjoint(kinds):
            return True
        if "relative" in kinds or (reach == _REACH and not _ENDS_SUBJECT.isdisjoint(kinds)):
            break
    return False


def _after_auxiliary(hits: list[Hit], index: int, opens: bool) -> Verb:
    kinds, word = hits[index]
    at, been = index + 1, False
    while at < len(hits) and not hits[at][0].isdisjoint(("filler", "was", "now")):
        been, at = been or "was" in hits[at][0], at + 1
    if "final" in kinds and not _PASTS.isdisjoint(hits[-1][0]):
        at = len(hits) - 1
    following = _hit(hits, at)
    if not _ONGOING.isdisjoint(following[0]) and "was" not in kinds and ("be" in kinds or been):
        return Verb("progressive", *following, opens, True)
    if "be" in kinds:
        return Verb("present", kinds, word, opens, True, following)
    if not _PASTS.isdisjoint(following[0]):
        described = "have" in kinds and "stative" in following[0]
        return Verb("present" if described else "past", following[0], f"{word} {following[1]}", opens, True, at=at)
    return Verb("past" if "was" in kinds else "present", kinds, word, opens, True, following)


def _past_form(hits: list[Hit], index: int, opens: bool) -> Verb | None:
    kinds, word = hits[index]
    following = _hit(hits, index + 1)[0]
    before = hits[index - 1] if index else _NO_WORD
    held = "stative" in kinds and (index + 1 == len(hits) or "preposition" in following)  # "v2.3 pinned in CI"
    spoken = "subject" in before[0] or (index == 1 and VERSION in before[0] and not held)
    if ("stative" in kinds and "article" not in following and not spoken) or before[1] == "not":
        return Verb("participle", kinds, word, opens, at=index)
    if spoken or "told" in kinds or "article" in following or (opens and not _OBJECT.isdisjoint(following)):
        return Verb("past", kinds, word, opens, True, at=index)
    before_noun = index + 1 < len(hits) and _NO_NOUN.isdisjoint(following)
    describes = before_noun and (_soon(hits, index + 1, _INFLECTED, 1) or _follows_plural(hits, index + 2))
    if describes or _soon(hits, index, _FINITE):
        return None  # "failed jobs are retried", "missed calls forwarded to voicemail"
    tells = ("happened" in kinds and (opens or "settled" not in kinds)) or "changed" in kinds or "tried" in kinds
    tells = (opens or (tells and (index == 1 or " " in word))) if before_noun else tells
    return Verb("past" if tells and "means" not in following else "participle", kinds, word, opens, at=index)


def _commands(hits: list[Hit], index: int) -> bool:
    kinds, word = _hit(hits, index + 1)
    if "act" in hits[index][0] or "article" in kinds or "filler" in kinds:
        return True
    if NUMBER in kinds and _hit(hits, index + 2)[1] == "of":
        return False
    return word not in ("of", "from") and not _soon(hits, index, _NOT_COMMANDED)


def _is_gerund(hits: list[Hit], index: int) -> bool:
    """Whether an -ing word is the subject of a later verb: "editing by hand breaks it"."""
    return _soon(hits, index, _FINITE, 12) or _soon(hits, index, _HAPPENED, 2)


def main_verb(hits: list[Hit]) -> Verb:
    opens, before, best = True, NOTHING, _NONE
    for index, (kinds, word) in enumerate(hits):
        if not kinds:
            opens, before = False, NOTHING
            continue
        if not _VERBS.isdisjoint(kinds):
            in_noun = not _BEFORE_NOUN.isdisjoint(before) and "anaphor" not in before
            if "relative" in kinds and not opens:
                break
            if "command" in kinds and (opens or ("final" in kinds and index == len(hits) - 1)):
                if _commands(hits, index):
                    return Verb("command", kinds, word, opens)
            elif index and not best.tense and _follows_plural(hits, index):
                return Verb("present", kinds, word)
            elif "determiner" in kinds and index > 1 and not best.tense and is_plural(hits[index - 1]):
                return Verb("present", *hits[index - 1])  # "the script prints the total"
            elif not _AUXILIARIES.isdisjoint(kinds):
                return _after_auxiliary(hits, index, opens)
            elif not _INFLECTED.isdisjoint(kinds) and "present" not in kinds:
                verb = None if in_noun and index + 1 < len(hits) else _past_form(hits, index, opens)
                if verb and verb.tense == "past":
                    return verb
                best = best if best.tense else verb or best
            elif ("present" in kinds or "wish" in kinds) and not in_noun and not _soon(hits, index, _WAS, 1):
                return Verb("present", kinds, word, opens)
            elif opens and not _ONGOING.isdisjoint(kinds) and not _is_gerund(hits, index):
                return Verb("progressive", kinds, word, opens, index > 0)
        if _SKIPPED.isdisjoint(kinds):
            opens = opens and "on" in kinds and not _hit(hits, index + 1)[0].isdisjoint((DATE, "weekday"))
            before = NOTHING if opens else kinds
    return best
