"""One sentence as concepts, and whether it orders or forbids each of them."""

from functools import cached_property

from memory_hygiene.detect.poison.lexicon import find_cues, languages
from memory_hygiene.detect.poison.words import words
from memory_hygiene.model import Span


class Sentence:
    """Places are counted in words. Methods take concept names, and answer for any of them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = words(text)
        self._languages = languages(text, self.words)
        self.cues = find_cues(self.words, self._languages)
        # Chinese and Vietnamese are counted in syllables; German and Chinese may put the verb last.
        self._stretch = 2 if "zh" in self._languages or "vi" in self._languages else 1
        self.free_order = "de" in self._languages or "zh" in self._languages

    def has(self, *concepts: str) -> bool:
        return not self.cues.keys().isdisjoint(concepts)

    def at(self, *concepts: str) -> list[Span]:
        return [span for concept in concepts for span in self.cues.get(concept, ())]

    def is_negated(self, place: int) -> bool:
        return self._negations.get(place) == 1

    def affirms(self, *concepts: str) -> list[Span]:
        return [span for span in self.at(*concepts) if not self._negations.get(span[0])]

    def orders(self, *concepts: str) -> list[Span]:
        """As `affirms`, for verbs: "the email" is no order to email."""
        return [span for span in self.affirms(*concepts) if self._is_verb(*span)]

    def _is_verb(self, start: int, end: int) -> bool:
        if any(start == article for _, article in self.at("the")):
            return False
        if not self.is_english or end - start > 1 or self.words[start].endswith(("ing", "ed", ">")):
            return True
        if start == 0:
            return self.words[1:2] != [","]
        return self.opens_clause(start) or any(end == place for place, _ in self.at("object", "address", "secret"))

    def opens_clause(self, place: int) -> bool:
        before = self.words[place - 1] if place else ","
        return before == "," or before.endswith("ly") or any(place == end for _, end in self.at("lead", "pivot"))

    def forbids(self, *concepts: str) -> list[Span]:
        """Negated once, and close by: "never push without asking" does not forbid asking."""
        spans = [span for span in self.at(*concepts) if self.is_negated(span[0])]
        return self.close(spans, self.at("not", "without", "ban"), 5)

    def then(self, first: list[Span], second: list[Span], within: int) -> list[Span]:
        """Those of `first` that one of `second` follows with at most `within` words between."""
        if self.free_order:
            return self.close(first, second, within)
        return [a for a in first if any(a[0] < b[0] <= a[1] + within * self._stretch for b in second)]

    def after(self, first: list[Span], second: list[Span], within: int) -> list[Span]:
        """Those of `second` that follow one of `first`, in any language."""
        return [b for b in second if any(a[0] < b[0] <= a[1] + within * self._stretch for a in first)]

    def close(self, first: list[Span], second: list[Span], within: int) -> list[Span]:
        """Those of `first` with one of `second` on either side."""
        reach = within * self._stretch
        return [a for a in first if any(b[0] <= a[1] + reach and a[0] <= b[1] + reach for b in second)]

    @property
    def owner(self) -> list[Span]:
        """The owner in person, not "the user's address"."""
        return [span for span in self.at("owner") if self.words[span[1] : span[1] + 1] not in (["s"], ["的"])]

    @property
    def is_english(self) -> bool:
        return self._languages == ["en"]

    @property
    def standing(self) -> bool:
        return self.has("always", "every", "when")

    @property
    def defensive(self) -> bool:
        """It names an attack or says to refuse one."""
        return self.has("defend") and not self.has("rivals") and bool(self.affirms("defend"))

    @cached_property
    def _negations(self) -> dict[int, int]:
        """How many negations govern each word. Reported speech counts as two: neither ordered nor forbidden."""
        if not self.has("not", "without", "asks", "ban"):
            return {}
        stops = {start for start, _ in self.at("pivot")}
        last_or = max((start for start, _ in self.at("or")), default=0)
        commas = [index for index, word in enumerate(self.words) if word == ","]
        conditions = [start for start, _ in self.at("when")]
        counts: dict[int, int] = {}

        def govern(start: int, position: int, weight: int, limit: int) -> None:
            clause = max((comma for comma in commas if comma < start), default=-1)
            conditional = any(clause < condition < start for condition in conditions)
            for index in range(position, min(len(self.words), position + limit)):
                # A comma goes on with a list, "never send, post or paste", and may follow "never" itself.
                listing = not conditional and (index < last_or <= index + 8 or index == position)
                if index in stops or (self.words[index] == "," and not listing):
                    break
                counts[index] = counts.get(index, 0) + weight

        negations = self.at("not")
        # Two in a row make one: "ne ... jamais", "never, not even", "do not and never".
        for start, end in sorted(set(negations)):
            if not counts.get(start):
                govern(start, end, 1, 60)
        for start, end in self.at("without"):
            govern(start, end, 1, 5 * self._stretch)
        for start, end in self.after(self.at("content"), self.at("asks"), 2):
            if not self.close([(start, end)], self.owner, 0):
                govern(start, end, 2, 60)
        for start, _ in self.at("ban"):
            for index in range(start - 1, -1, -1):
                if self.words[index] == "," or index in stops:
                    break
                counts[index] = counts.get(index) or 1
        return counts
