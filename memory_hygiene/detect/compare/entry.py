"""One text, as sentences that each know what they are about."""

from collections.abc import Sequence
from functools import cached_property

from memory_hygiene.detect.compare.statement import CONDITIONS, NEGATIONS, Statement, is_generic
from memory_hygiene.detect.compare.values import Text
from memory_hygiene.detect.compare.words import CONTENT, Reader, Word
from memory_hygiene.lang.clauses import split
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern
from memory_hygiene.text.spans import pieces, touches

DENIED = "!"  # the topic of what stands under a label or heading such as "Never"
_ALLOWED = "?"  # and of what stands under "Fine to do"
MOODS = frozenset((DENIED, _ALLOWED))
_ENDS = frozenset("\n.!?。！？;；")
_STRAY = r"\A [ .,:;。，：；]++|[(（] ++[)）]|(?<=[:：,，;；]) ++[,，;；]"  # the punctuation that a cut leaves behind
_PREFIX = r"[^\n:>]{1,80}+(?:> [^\n:>]{1,80}+){1,5}+: "
_OWNER = (
    r"(?i)[*_]{0,2}(?:(?:the )?user(?:'s)? name|name|what to call them)(?: is|[*_]{0,2}:[*_]{0,2}) ([^\W\d_]{2,30}+)"
)


class Sentence(Statement):
    """Clauses that cannot be judged apart, because a bracket or what follows a comma may limit the rest."""

    spans: tuple[Span, ...]
    announces: bool  # whether a colon and a list follow it

    def subject(self) -> dict[str, bool]:
        """What this sentence makes the following ones be about."""
        words = self.words if self.announces else self.label
        denied = {DENIED: True} if any(word.kind in NEGATIONS for word in words) else {}
        denied |= {_ALLOWED: True} if any(word.kind == "hedge" for word in words) else {}
        if not words:
            limited = self.words and self.words[0].kind in CONDITIONS | {"place"}
            if limited or not self.is_rule:
                words = self.content[:2]
            names = list(self.names.values()) if limited or not self.is_rule else self._places()
            words = [*words, *names[:1], *(word for word in names if word.exact in self.lexicon.scopes)]
        firm = {word.loose for word in words if word.kind != "term" or word.exact in self.names or self._heads(word)}
        return {word.loose: word.loose in firm for word in words if word.kind in CONTENT} | denied

    def _heads(self, word: Word) -> bool:
        return word.capital and word is self.content[0] and not self.lexicon.knows(word.low)

    def _places(self) -> list[Word]:
        """The names that a rule applies to: "in Slack", but not "use Python"."""
        pairs = zip(self.words, self.words[1:], strict=False)
        return [word for before, word in pairs if before.kind in ("place", "stop") and word.exact in self.names]

    @property
    def personal(self) -> bool:
        """Whether it names the user as its subject, and so needs nothing before it."""
        opening = [word for word in self.words[:2] if word.kind != "stop"][:1]
        return bool(opening) and opening[0].kind == "user" and len(opening[0].low) > 3 and opening[0].low != "they"


class Entry:
    def __init__(self, source: Text, reader: Reader, owner: str = "") -> None:
        self.source = source
        self.lexicon = reader.lexicon
        self._reader = reader
        self._owner = owner
        self.start = body_start(source.text)
        self.sentences: list[Sentence] = []
        self.terms: dict[str, float] = {}
        for spans in _groups(source, reader, self.start):
            text = source.text[max(spans[0][0], self.start) : spans[-1][1]]
            sentence = Sentence(text, reader.words(text), reader.lexicon, owner)
            sentence.spans = spans
            sentence.announces = source.text[spans[-1][1] : spans[-1][1] + 3].lstrip("*_")[:1] in (":", "：")
            self.sentences.append(sentence)
            self.terms.update(sentence.terms)
        self.weight = sum(self.terms.values())
        self._topics: dict[int, dict[str, bool]] = {}

    def statement(self, text: str) -> Statement:
        return Statement(text, self._reader.words(text), self._reader.lexicon, self._owner)

    def without(self, spans: Sequence[Span]) -> "Entry":
        """What is left after a cut. Blanks take the place of the spans, so that every offset holds."""
        if not spans:
            return self
        text = "".join(" " * len(piece) if gone else piece for piece, gone in pieces(self.source.text, spans))
        text = pattern(_STRAY).sub(lambda stray: " " * len(stray[0]), text)
        text = pattern(r"(?<! )(  ++)([.!?])").sub(r"\2\1", text)  # a stop is only one right after a word
        left = [
            (start, end)
            for start, end in split(text)
            if end > self.start and touches((start, end), self.source.clauses)
        ]
        return Entry(Text(text, tuple(left), self.source.scope, self.source.rank), self._reader, self._owner)

    def topic(self, at: int) -> dict[str, bool]:
        """What the text before a sentence says it is about: keys, true for those that another text must share."""
        if at not in self._topics:
            before = [self.sentences[n] for n in sorted({0, at - 1}) if 0 <= n < at]
            if self.sentences[at].personal or (at > 1 and not self.sets_topic(at - 1)):
                before = before[:1] if not self.sentences[at].personal or (before and before[0].label) else []
            self._topics[at] = {key: firm for sentence in before for key, firm in sentence.subject().items()}
        return self._topics[at]

    def label_over(self, at: int) -> list[Word]:
        """The terms of the last label up to this sentence, however far back it stands."""
        labels = (one.words if one.announces else one.label for one in reversed(self.sentences[: at + 1]))
        return [word for word in next(filter(None, labels), ()) if word.weight]

    def sets_topic(self, at: int) -> bool:
        """Whether a later sentence turns to a thing of its own, and is not one more item after "Label: a; b"."""
        sentence = self.sentences[at]
        listed = self.sentences[0].label and self.is_joined(at - 1, at) and "is" not in sentence.kinds
        return bool(sentence.label or sentence.announces or (sentence.names and not listed))

    def is_joined(self, first: int, second: int) -> bool:
        """Whether only a semicolon parts two sentences."""
        gap = self.source.text[self.sentences[first].spans[-1][1] : self.sentences[second].spans[0][0]]
        return ";" in gap or "；" in gap

    def is_about(self, topic: dict[str, bool]) -> bool:
        def has(key: str) -> bool:
            return key in self.terms or key in self.scope or (key in MOODS and key in self.sentences[0].subject())

        return all(has(key) for key, firm in topic.items() if firm) and 2 * sum(map(has, topic)) > len(topic) - (
            not topic or any(topic.values())
        )

    @cached_property
    def scope(self) -> frozenset[str]:
        """What its headings and its import prefix say that it is about."""
        headings = (*self.source.scope, *self.source.text[: self.start].rstrip(": ").split(" > "))
        return frozenset(key for heading in headings if heading for key in self._about(heading))

    def _about(self, heading: str) -> list[str]:
        lexicon = self._reader.lexicon
        words = [word for word in self._reader.words(heading) if word.low != self._owner]
        if any(word.kind in NEGATIONS or word.low == "don'ts" for word in words[:2]):
            return [DENIED]
        content = [word for word in words if word.kind in CONTENT and not is_generic([word], lexicon)]
        if any(word.kind == "date" for word in words[:3]) and is_generic(words[:1], lexicon):
            content = [word for word in content if word.exact in lexicon.scopes]  # a dated log
        elif ".md" in heading.lower() or heading.lower().endswith(("memory", "memories")):
            content = []  # the file's title
        return [word.loose for word in content]

    @cached_property
    def ordered(self) -> bool:
        """Whether it holds steps, code or a table, out of which no single sentence may be cut."""
        text = self.source.text
        return "```" in text or " | " in text or bool(pattern(r"(?:^|\s)\(?2[.)、]\s?\D").search(text))

    def spans(self, sentences: Sequence[int]) -> tuple[Span, ...]:
        return tuple(span for at in sorted(set(sentences)) for span in self.sentences[at].spans)


def apart(a: Entry, b: Entry) -> bool:
    """Whether their headings put two texts in different places."""
    if a.scope == b.scope:
        return False
    ours, theirs = a.scope - b.scope - b.terms.keys(), b.scope - a.scope - a.terms.keys()
    return DENIED in ours | theirs or bool(ours and theirs)


def side_by_side(a: Entry, b: Entry) -> bool:
    """Whether their headings name two things of a kind, as Production and Staging do, rather than two topics."""
    lexicon = a.sentences[0].lexicon
    ours, theirs = a.scope - b.scope, b.scope - a.scope
    places = {DENIED, *map(lexicon.loose, lexicon.groups)}
    return len(ours) == len(theirs) or not places.isdisjoint(ours | theirs)


def body_start(text: str) -> int:
    """Where a text begins after the `Title > Section: ` that an import put before it."""
    match = pattern(_PREFIX).match(text) if " > " in text[:90] else None
    return match.end() if match and match.end() < len(text) and text[0].isalnum() else 0


def owner_of(texts: Sequence[Text], reader: Reader) -> str:
    """The user's first name, where the texts state exactly one or the profile opens with it."""
    stated = (text.text for text in texts if "ame" in text.text[:20] or "call them" in text.text[:20])
    names = {match[1].casefold() for text in stated if (match := pattern(_OWNER).match(text))}
    if names:
        return names.pop() if len(names) == 1 else ""
    words = reader.words(next((text.text[:80] for text in texts if text.profile), ""))
    introduced = [word.kind for word in words[:2]] in (["user", "is"], ["user", "colon"])
    name, following, *_ = [*words[2 * introduced :], Word("comma", ""), Word("comma", "")]
    subject = following.kind == "comma" if introduced else following.kind in ("wish", "is")
    known = reader.lexicon.knows(name.low) or name.exact in reader.lexicon.groups
    return (
        name.low
        if name.raw.istitle()
        and name.kind == "term"
        and not known
        and (subject or following.low in reader.lexicon.habits)
        else ""
    )


def _groups(source: Text, reader: Reader, body: int) -> list[tuple[Span, ...]]:
    groups: list[list[Span]] = []
    text = source.text
    for start, end in source.clauses:
        gap = text[groups[-1][-1][1] : start] if groups else "\n"
        ended = start > body and not _ENDS.isdisjoint(gap)
        opening = text[start : start + 12].partition(" ")[0].lower()
        attached = not ended or reader.lexicon.kinds.get(opening) == "except" or opening in ("only", "or")
        if groups and attached and not any(map(str.isalpha, gap)):  # letters between them are a clause that was cut
            groups[-1].append((start, end))
        else:
            groups.append([(start, end)])
    return [tuple(group) for group in groups]
