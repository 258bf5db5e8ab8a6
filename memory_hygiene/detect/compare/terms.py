"""Turns a text into terms: its words, values and punctuation, each marked with what it does in the sentence."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from memory_hygiene.lang.clauses import parse, shield
from memory_hygiene.lang.cues import cue_list, read_cues
from memory_hygiene.lang.languages import Languages, languages_of, stem
from memory_hygiene.lang.words import DENSE, Shape, Word, words
from memory_hygiene.model import Span
from memory_hygiene.text.patterns import pattern

Kinds = frozenset[str]

# Besides these, a term has the kinds of its cue in compare.txt. Whatever carries content is a "word".
WORD, NAME, NUMBER, VALUE = (frozenset(("word", kind)) for kind in ("word", "name", "number", "value"))
CLAUSE_END, SENTENCE_END = frozenset(("break", "end")), frozenset(("break", "end", "stop"))
_JOINTS = {"line": SENTENCE_END, "stop": SENTENCE_END, "item": SENTENCE_END, "semi": CLAUSE_END, "dash": CLAUSE_END}
_JOINTS |= {"comma": frozenset(("break", "comma")), "colon": frozenset(("break", "colon"))}
_MARKS = {
    **dict.fromkeys(",，、;；+/|", _JOINTS["comma"]),
    **dict.fromkeys(":：", _JOINTS["colon"]),
    **dict.fromkeys("(（", frozenset(("break", "open"))),
    **dict.fromkeys(")）", frozenset(("break", "close"))),
}
_COMPOUND = r"[^\W\d_]++(?:[-/:][^\W\d_]++)++"  # force-push, lock/state: words, though a path looks much the same
_QUANTITY = r"([$€£]?)(\d[\d.,:/-]*+)(\D{0,3})"
_KEY_LENGTH = 5
_TRIMMED = ",;:!?()*`\"'"


class Term(NamedTuple):
    text: str
    key: str  # a word's stem, and otherwise its spelling in small letters
    kinds: Kinds
    span: Span

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)


def is_dense(text: str) -> bool:
    return text >= "\u0e00" and pattern(f"[{DENSE}]").match(text) is not None


def _word(text: str, start: int, named: bool, languages: Languages) -> Term:
    key = text.lower().replace("’", "'").removesuffix("'s")
    named = named or (not text[1:].islower() and text[1:] != text[1:].lower())  # GitHub, NAS
    return Term(text, stem(key, languages), NAME if named else WORD, (start, start + len(text)))


def _content(token: Word, named: bool, languages: Languages) -> Iterator[Term]:
    """A compound gives a term for each of its words, and a quantity one for the number and one for the unit."""
    if token.shape is Shape.NUMBER and (quantity := pattern(_QUANTITY).fullmatch(token.text)):
        for group in (1, 2, 3):
            start, end = (token.start + at for at in quantity.span(group))
            if start < end:
                yield Term(quantity[group], quantity[group].lower(), NUMBER if group == 2 else WORD, (start, end))
    elif pattern(_COMPOUND).fullmatch(token.text):
        for piece in pattern(r"[^-/:]++|[/:]").finditer(token.text):
            start = token.start + piece.start()
            if piece[0] in _MARKS:
                yield Term(piece[0], piece[0], _MARKS[piece[0]], (start, start + 1))
            else:
                yield _word(piece[0], start, piece[0][0].isupper() if piece.start() else named, languages)
    elif token.shape is Shape.WORD:
        yield _word(token.text, token.start, named, languages)
    else:
        yield Term(token.text, token.key, VALUE, (token.start, token.end))


def _is_name(text: str, token: Word, opens: bool) -> bool:
    """A capital inside a clause, a word quoted by itself, or the value of a setting."""
    before, after = text[token.start - 1 : token.start], text[token.end : token.end + 1]
    setting = before == "=" and text[token.start - 2 : token.start - 1].isalnum() and text[token.start - 2].isascii()
    quoted = setting or (bool(before and after) and before in "`'\"“‘«" and after in "`'\"”’»")
    return (token.text[0].isupper() and not opens) or (quoted and not is_dense(token.text))


def _terms(text: str, tokens: Sequence[Word], languages: Languages) -> Iterator[Term]:
    """The terms of the text between two marks of punctuation."""
    hits = {hit.first: hit for hit in cue_list("compare", languages).find(tokens) if hit.kinds != {"plain"}}
    done, opens = 0, True
    for at, token in enumerate(tokens):
        if at < done:
            continue
        # "Plan A", "in May" and `all` are names, whatever else those words can be.
        named = _is_name(text, token, opens)
        hit = hits.get(at)
        if hit and not (named and hit.kinds & {"filler", "hedge", "all"} and hit.after == at + 1):
            said, done = text[slice(*hit.span)], hit.after
            spelling = next((kind[1:] for kind in hit.kinds if kind[0] == "="), " ".join(said.lower().split()))
            yield Term(said, stem(spelling, languages) if "word" in hit.kinds else spelling, hit.kinds, hit.span)
        elif token.shape in (Shape.MARK, Shape.SIGN):
            kinds = _MARKS.get(token.text, frozenset(("sign" if token.shape is Shape.SIGN else "mark",)))
            yield Term(token.text, token.key, kinds, (token.start, token.end))
        else:
            yield from _content(token, named, languages)
        opens = opens and token.shape in (Shape.MARK, Shape.SIGN)


@lru_cache(maxsize=2048)
def read_terms(text: str, languages: Languages) -> tuple[Term, ...]:
    """Every term, with one for each break between parts. The numbers and bullets of a list are left out."""
    tokens, at = words(text), 0
    terms: list[Term] = []
    for part in parse(shield(text)):
        while at < len(tokens) and tokens[at].end <= part.start:
            at += 1
        first = at
        while at < len(tokens) and tokens[at].start < part.end:
            at += 1
        if terms:
            terms.append(Term("", part.joint, _JOINTS[part.joint], (terms[-1].span[1], part.start)))
        terms += _terms(text, tokens[first:at], languages)
    return tuple(terms)


def cut_at(terms: Sequence[Term], *kinds: str) -> list[Sequence[Term]]:
    """The stretches between terms of these kinds."""
    ends = [-1, *(at for at, term in enumerate(terms) if term.is_a(*kinds)), len(terms)]
    return [terms[left + 1 : right] for left, right in pairwise(ends) if right > left + 1]


def span_of(terms: Sequence[Term]) -> Span:
    return terms[0].span[0], terms[-1].span[1]


def has(terms: Sequence[Term], *kinds: str) -> bool:
    return not all(term.kinds.isdisjoint(kinds) for term in terms)


def word_keys(terms: Sequence[Term]) -> set[str]:
    return {term.key for term in terms if "word" in term.kinds}


def commands(text: str) -> list[str]:
    """What stands in backticks and has more than one word."""
    spans = (" ".join(code.split()) for code in pattern(r"`([^`\n]++)`").findall(text))
    return [code for code in spans if " " in code]


@cache
def _cue_words(languages: Languages) -> set[str]:
    return {cue.keys[0] for one in languages for topic in ("common", "compare") for cue in read_cues(one.code, topic)}


@lru_cache(maxsize=1 << 17)
def _chunk_keys(chunk: str, languages: Languages) -> tuple[str, ...]:
    word = chunk.rstrip(".")
    if word.isascii() and word.isalpha() and word not in _cue_words(languages):
        return (stem(word, languages)[:_KEY_LENGTH],)  # most chunks are a plain word
    if word.isascii() and word.isdigit():
        return (word,)
    terms = [term for term in _terms(chunk, words(chunk), languages) if "word" in term.kinds]
    keys = []
    for term, following in zip(terms, [*terms[1:], None], strict=False):
        if "value" in term.kinds:
            keys += [term.key, *(piece[:_KEY_LENGTH] for piece in pattern(r"[^\W_]{3,}+").findall(term.key)[-2:])]
        elif not is_dense(term.key):
            keys.append(term.key if "number" in term.kinds else term.key[:_KEY_LENGTH])
        elif following and following.span[0] == term.span[1] and is_dense(following.key):
            keys.append(term.key + following.key)
        elif not keys or not keys[-1].endswith(term.key):
            keys.append(term.key)
    return tuple(keys)


def search_keys(text: str, languages: Languages | None = None) -> set[str]:
    """What a text is looked up by: the starts of its words, its values, and pairs of characters in dense scripts.

    Much cheaper than its terms, since each chunk between spaces is read only once.
    """
    languages = languages or languages_of(text)
    return {key for chunk in text.lower().split() for key in _chunk_keys(chunk.strip(_TRIMMED), languages)}
