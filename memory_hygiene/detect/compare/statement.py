"""One clause, taken apart into what comparing needs: terms, values, names, and what is negated."""

from functools import cached_property
from itertools import pairwise
from typing import Literal

from memory_hygiene.detect.compare.lexicon import Lexicon
from memory_hygiene.detect.compare.words import CONTENT, Word

NEGATIONS = frozenset(("not", "never", "without", "instead"))
CONDITIONS = frozenset(("limit", "except"))
RELATIONS = frozenset(("before", "after", "toward", "pivot", "over"))
_OPENERS = frozenset(("comma", "colon", "close", "and", "with", "why", "without", "instead")) | CONDITIONS
_NEW_VERB = frozenset(("strong", "wish", "light", "is", "except", "why", "user"))
_LIGHT_ORDERS = frozenset(("use", "keep", "give", "make", "put", "avoid", "skip", "don't", "no"))
_PARTICLE = 0.2  # the weight of a lone kana
_LONGEST = 150  # words; a longer clause is compared by its start, and is never taken to be covered
_LONGEST_LABEL = 8


class Statement:
    def __init__(self, text: str, words: list[Word], lexicon: Lexicon, owner: str = "") -> None:
        self.text = text
        self.lexicon = lexicon
        self.whole = len(words) <= _LONGEST
        words = words[:_LONGEST]
        self.logged = bool(words) and words[0].kind == "date"
        self.dates = [word.low for word in words if word.kind == "date"]  # those of a label too
        if lexicon.names or owner or ":" in text or "：" in text:
            words = self._resolved(words, owner)
        self.kinds = {word.kind for word in words}
        if "toward" in self.kinds and "wish" in self.kinds and "over" not in self.kinds:
            words = _preferred_to(words)
            self.kinds = {word.kind for word in words}
        if "over" in self.kinds and "wish" in self.kinds:  # "prefers tea over coffee" turns coffee down
            words = [word._replace(kind="instead") if word.kind == "over" else word for word in words]
            self.kinds = {word.kind for word in words}
        self.words = words
        self.content = [word for word in words if word.kind in CONTENT]
        self.terms = {word.loose: word.weight for word in self.content}
        self.weight = sum(self.terms.values())
        self.negated = not self.kinds.isdisjoint(NEGATIONS)

    def _resolved(self, words: list[Word], owner: str) -> list[Word]:
        """The words with the owner's name as "the user", and without a label that says nothing."""
        lexicon = self.lexicon
        if owner and not any(word.exact == lexicon.exact("name") for word in words):
            words = [Word("user", "user") if word.low == owner else word for word in words]
        if "pt" in lexicon.names and any(word.low in ("o", "os", "da", "é", "em", "ao", "fica") for word in words):
            words = [Word("place", "no") if word.low == "no" else word for word in words]  # Portuguese "in the"
        words = _in_english(words, lexicon)
        while (end := _label_end(words)) and is_generic(words[:end], lexicon):
            kept = [
                word
                for word in words[:end]
                if word.kind in ("user", "wish", "strong", "hedge", "past") or word.kind in CONDITIONS
            ]
            words = kept + words[end + 1 :]
        return words

    @cached_property
    def label(self) -> list[Word]:
        """The few words before the first colon."""
        return self.words[: _label_end(self.words)]

    @cached_property
    def parts(self) -> list[list[Word]]:
        """The words, split before every comma and conjunction."""
        parts: list[list[Word]] = [[]]
        for word in self.words:
            if word.kind in _OPENERS and parts[-1]:
                if [first.low for first in parts[-1][:2]] == [","]:  # ", and" opens one part
                    parts.pop()
                parts.append([])
            parts[-1].append(word)
        return parts

    @cached_property
    def denials(self) -> list[tuple[str, set[str]]]:
        """Each negation's kind and the terms that it denies: those after it in its part, or else those before."""
        found = []
        for number, part in enumerate(self.parts if self.negated else ()):
            at = next((at for at, word in enumerate(part) if word.kind in NEGATIONS), None)
            if at is None:
                continue
            manner = self.lexicon.tags["manner"]
            after = part[at:] if any(w.weight and w.exact not in manner for w in part[at:]) or not at else []
            around = (after, part, *self.parts[number + 1 : number + 2], *self.parts[number - 1 : number])
            denied = next((keys for words in around if (keys := keys_of(words))), set())
            kind = "never" if any(word.kind == "never" for word in part) else part[at].kind
            found.append((kind, denied))
        return found

    @cached_property
    def twice_denied(self) -> bool:
        """Whether one negation undoes the next, as in "never skip the tests"."""
        pairs = (pair for part in self.parts for pair in pairwise(part)) if self.negated else ()
        return any(first.kind in ("not", "never") and then.kind == "not" for first, then in pairs)

    @cached_property
    def shadow(self) -> set[str]:
        """The terms that a negation may reach, as it does down a list: "never A, B or C"."""
        reached: set[str] = set()
        reaching = False
        for part in self.parts if self.negated else ():
            kinds = {word.kind for word in part}
            if not kinds.isdisjoint(NEGATIONS):
                reaching = True
                at = next(at for at, word in enumerate(part) if word.kind in NEGATIONS)
                passive = any(word.low == "be" for word in part[at + 1 : at + 2])  # "keys must never be shared"
                part = part if passive else part[at:]
            elif not kinds.isdisjoint(_NEW_VERB):
                reaching = False
            if reaching:
                reached |= keys_of(part)
        return reached.union(*(denied for _, denied in self.denials))

    @cached_property
    def names(self) -> dict[str, Word]:
        """Terms that pick out one thing among its like, by exact key: proper names, tools, days, environments."""
        lexicon = self.lexicon
        german = "de" in lexicon.names and any(word.low in lexicon.foreign for word in self.words)
        found = {}
        opening = True
        for word, following in zip(self.words, [*self.words[1:], None], strict=False):
            if word.kind == "term":
                # At the start of a sentence only a subject is a name: "Anna prefers", but not "Summarise".
                subject = not opening or (
                    following is not None and following.kind in ("wish", "is") and following.low != "are"
                )
                proper = word.capital and not german and (subject or not word.raw.istitle())
                if word.exact in lexicon.groups or (proper and not self._is_common(word)):
                    found[word.exact] = word
            opening = word.kind == "colon" or (opening and word.kind == "mark")
        return found

    def _is_common(self, word: Word) -> bool:
        tags = self.lexicon.tags
        return self.lexicon.knows(word.low) or word.exact in tags["single"] or word.exact in tags["generic"]

    @cached_property
    def exacts(self) -> set[str]:
        return {word.exact for word in self.content}

    def of_kind(self, kind: str) -> list[Word]:
        return [word for word in self.words if word.kind == kind] if kind in self.kinds else []

    def tagged(self, tag: str) -> bool:
        return not self.lexicon.tags[tag].isdisjoint(self.exacts)

    @property
    def is_rule(self) -> bool:
        """Whether it instructs or states a wish, and so holds wherever nothing limits it."""
        opening = self.words[0].kind if self.words else ""
        return bool(self.mood) or opening in ("not", "light", "user")

    @cached_property
    def mood(self) -> Literal["order", "wish", "trait", ""]:
        """Whether it plainly instructs, says what someone wants, or says what the user is or does."""
        if "wish" in self.kinds or any(word.low in self.lexicon.aversions for word in self.of_kind("not")):
            return "wish"
        body = self.words[len(self.label) + 1 :] if self.label else self.words
        obliged = not self.kinds.isdisjoint(("strong", "never")) or any(
            w.low == "should" for w in self.of_kind("light")
        )
        if obliged or (body and self.commands(body)):
            return "order"
        return "trait" if body and (body[0].kind == "user" or body[0].low in self.lexicon.habits) else ""

    def commands(self, words: list[Word]) -> bool:
        """Whether these words open with an imperative."""
        first = words[0].low
        told = first in self.lexicon.verbs or first in _LIGHT_ORDERS
        return told and all(word.kind not in ("is", "colon") for word in words[1:4])

    @cached_property
    def essence(self) -> list[Word]:
        """The content less its filler, which another wording need not have."""
        tags = self.lexicon.tags
        found = []
        for at, word in enumerate(self.words):
            following = self.words[at + 1 : at + 5]
            if word.exact in tags["filler"]:
                alone = any(word in part and len(keys_of(part)) == 1 for part in self.parts)
                spare = not (alone or word.exact in self.names or (following and following[0].kind == "number"))
            elif word.exact == "answer" and self.tagged("manner"):  # "be brief" is said by "brief answers"
                spare = not self.negated or word.loose not in self.shadow
            elif word.exact in tags["locator"]:  # "is served at <address>"
                ahead = [other.kind for other in following if other.kind not in ("stop", "refer")]
                spare = ahead[:2] in (["place", "literal"], ["place", "number"])
                spare = spare or (word.exact == "run" and at > 0 and any(one.capital for one in following[:1]))
            elif word.low == "one":  # "a new one"
                spare = (
                    at > 0 and self.words[at - 1].kind == "term" and all(one.kind == "comma" for one in following[:1])
                )
            else:  # "ask first" is said by "ask before"
                spare = word.weight <= _PARTICLE or (
                    word.exact == "first" and not self.kinds.isdisjoint(("before", "without"))
                )
            if not spare:
                found.append(word)
        return found or self.content


def _preferred_to(words: list[Word]) -> list[Word]:
    """Reads "prefers tea to coffee" as "tea over coffee", but not "prefers replies to be short"."""
    if len(words) < 4:
        return words
    verb, first, to, second = words[-4:]
    if verb.low in ("prefer", "prefers") and to.low == "to" and first.kind == second.kind == "term":
        alike = first.low.endswith("s") == second.low.endswith("s") and first.capital == second.capital
        return [*words[:-2], Word("over", "over", "over"), second] if alike else words
    return words


def _in_english(words: list[Word], lexicon: Lexicon) -> list[Word]:
    """A lone foreign function word in an English sentence is an English term, as "car" and "hat" are."""
    foreign = [word for word in words if word.low in lexicon.foreign]
    if len(foreign) != 1 or not foreign[0].low.isascii() or foreign[0].kind in NEGATIONS:
        return words
    lone = foreign[0]
    if lone is not words[-1] and not any(
        word.low in lexicon.kinds and word.low.isalpha() for word in words if word is not lone
    ):
        return words
    term = Word("term", lone.low, lone.low, lone.low, lone.raw, 1.0, lone.raw != lone.low)
    return [term if word is lone else word for word in words]


def keys_of(words: list[Word]) -> set[str]:
    return {word.loose for word in words if word.kind in CONTENT}


def is_generic(words: list[Word], lexicon: Lexicon) -> bool:
    """Whether a label or heading says nothing of what its text is about."""
    generic = lexicon.tags["generic"]
    return all(word.exact in generic if word.kind in CONTENT else word.kind not in NEGATIONS for word in words)


def _label_end(words: list[Word]) -> int:
    ends = (at for at, word in enumerate(words[: 2 * _LONGEST_LABEL]) if word.kind == "colon")
    end = next(ends, 0)
    return end if sum(word.weight for word in words[:end]) <= _LONGEST_LABEL and end < len(words) - 1 else 0
