"""What an edited or model-written proposal drops that the tool's own proposal keeps."""

from collections.abc import Iterator, Sequence

from memory_hygiene.detect.compare.compare import (
    bound_apart,
    bounds,
    is_insertion,
    likeness,
    narrows,
    polarity,
    shared,
    swapped,
)
from memory_hygiene.detect.compare.conflict import conflict
from memory_hygiene.detect.compare.index import entry_of
from memory_hygiene.detect.compare.omissions import main_words, omissions
from memory_hygiene.detect.compare.said import Echo, Search, dropped_denial, speaks_of_another
from memory_hygiene.detect.compare.spelling import respelled
from memory_hygiene.detect.compare.statement import CONDITIONS, Statement, keys_of
from memory_hygiene.detect.compare.turns import has, reordered, softened, turned
from memory_hygiene.detect.compare.verbatim import changed_clauses, fold, quotes
from memory_hygiene.detect.compare.words import Word
from memory_hygiene.lang.clauses import split

_ENOUGH = 0.55  # how much of a clause a shortening must keep
_SHOWN = 80


def lost(lasting: Sequence[str], kept: Sequence[str], context: str = "") -> list[str]:
    """Each lasting clause, path, command, number, name or negation that `kept` lacks, in words for the owner.

    `context` is the text that the clauses came from. A limit that it had already is no new limit on them.
    """
    clauses = [lasting[at] for at in changed_clauses(lasting, kept)]
    if not clauses:
        return []
    search = Search(clauses, kept)
    known = search.reader.keys(" ".join([context, *lasting]))
    return list(dict.fromkeys(loss for clause in clauses for loss in _losses(clause, search, known)))


def contradicted(lasting: Sequence[str], stays: Sequence[str], context: str) -> list[str]:
    """The clauses that `stays` now says otherwise. It may leave one out, but the agent believes what it does say.

    `context` is the text that the clauses came from.
    """
    before = [*lasting, *(context[start:end] for start, end in split(context))]
    search = Search(before, stays)
    old, unchanged = [search.statement(clause) for clause in before], set(map(fold, before))
    unchanged.update(fold(sentence.text) for sentence in entry_of(context, search.reader).sentences)
    known = search.reader.keys(" ".join([context, *lasting]))
    found = []
    for clause, statement in zip(lasting, old, strict=False):
        for echo in search.echoes(statement):
            sentence = echo.sentence
            if not _is_close(statement, echo) or fold(sentence.text) in unchanged:
                continue
            # It is the new form of whichever old clause it is most like.
            best = max(likeness(other, sentence) for other in old)
            heirs = (other for other in old if likeness(other, sentence) == best)
            if likeness(statement, sentence) == best and all(_belies(other, echo, known) for other in heirs):
                found.append(f'the sense of "{_shown(clause)}", which memory now says otherwise')
    return list(dict.fromkeys(found))


def _belies(statement: Statement, echo: Echo, known: set[str]) -> bool:
    sentence = echo.sentence
    if not sentence.is_rule and any(word.loose not in known for word in sentence.of_kind("literal") if "/" in word.raw):
        return False  # it only says where the text went
    if _reversal(statement, echo) or softened(statement, sentence) or conflict(statement, sentence):
        return True
    return bool(sentence.mood) and (_unconditioned(statement, echo) or _newly_limited(statement, sentence, known))


def _losses(clause: str, search: Search, known: set[str]) -> list[str]:
    statement = search.statement(clause)
    shown, whole = _shown(clause), search.whole
    close = [echo for echo in search.echoes(statement) if _is_close(statement, echo)]
    full = [echo for echo in close if statement.terms.keys() <= echo.sentence.terms.keys()]
    if not full and statement.kinds.isdisjoint(CONDITIONS | {"before", "after", "without"}):
        full = close if all(_has_new_condition(echo.sentence, known) for echo in close) else []
    if statement.is_rule and full and all(_newly_limited(statement, echo.sentence, known) for echo in full):
        return [f'the reach of "{shown}", which now has a limit']
    if search.affirms(clause) and not (close and all(softened(statement, echo.sentence) for echo in close)):
        return []
    if not close:
        return [f'the clause "{shown}"', *_commands(statement, whole), *_paths(statement, whole)]
    return min((list(_changes(statement, echo, shown, whole)) for echo in close), key=len)


def _has_new_condition(sentence: Statement, known: set[str]) -> bool:
    return any(part[0].kind in CONDITIONS and keys_of(part).isdisjoint(known) for part in sentence.parts)


def _newly_limited(statement: Statement, sentence: Statement, known: set[str]) -> bool:
    """Whether a rule has gained a condition, a place or an adjective: "never deploy on Fridays"."""
    last = max(at for at, part in enumerate(sentence.parts) if not keys_of(part).isdisjoint(statement.terms))
    own = [part for part in sentence.parts[: last + 1] if not keys_of(part).isdisjoint(statement.terms)]
    conditions = [part for part in sentence.parts[: last + 2] if part[0].kind in CONDITIONS and part[0].low != "but"]
    if statement.negated and any(
        part[0].kind == "without" and keys_of(part).isdisjoint(known) for part in sentence.parts[: last + 2]
    ):
        return statement.kinds.isdisjoint(("without", "except", "before"))
    for part in (*own, *conditions):
        new = [word for word in part if word.loose not in known and word.kind not in statement.kinds & CONDITIONS]
        if any(word.kind == "term" for word in new) and narrows(new, sentence):
            return True
    added = [
        word
        for word in sentence.essence
        if word.loose not in known and word.exact not in sentence.lexicon.tags["manner"]
    ]
    between = any(
        b in added and a.weight and c.weight
        for a, b, c in zip(sentence.words, sentence.words[1:], sentence.words[2:], strict=False)
    )
    return len(added) == 1 and between and is_insertion(sentence.essence, statement.essence)


def _is_close(statement: Statement, echo: Echo) -> bool:
    if echo.share >= _ENOUGH:
        return True
    both = shared(statement, echo.sentence)
    return both >= 2 and (echo.share >= 0.5 or (echo.share >= 0.4 and both >= 0.75 * echo.sentence.weight))


def _changes(statement: Statement, echo: Echo, shown: str, whole: str) -> Iterator[str]:
    sentence = echo.sentence
    if reversal := _reversal(statement, echo):
        yield reversal.format(shown)
    values = [*_commands(statement, whole), *_values(statement, echo, whole)]
    values = values or [f"the name {_shown(name)}" for name in respelled(statement, sentence)]
    yield from values
    if unconditioned := _unconditioned(statement, echo):
        yield f'the condition in "{shown}"'
    if softened(statement, sentence):
        yield f'the force of "{shown}"'
    if not (values or unconditioned) and (
        speaks_of_another(statement, echo)
        or _drops_item(statement, echo)
        or _drops_object(statement, echo)
        or _omitted(statement, echo)
    ):
        yield f'part of the clause "{shown}"'


def _reversal(statement: Statement, echo: Echo) -> str:
    """How the sense has turned, with a place for the clause, or "" if it has not."""
    sentence = echo.sentence
    stance = polarity(statement, sentence)
    undone = sentence.twice_denied and statement.negated and not statement.twice_denied
    if undone or (stance == "opposed" and sentence.negated and not statement.negated):
        return 'the sense of "{}", which is now negated'
    if (
        (stance == "opposed" and statement.negated)
        or _frees(statement, echo)
        or dropped_denial(statement, echo, ("never", "not", "without"))
    ):
        return 'the negation in "{}"'
    if stance == "opposed" or any(test(statement, sentence) for test in (swapped, reordered, _turns_time, bound_apart)):
        return 'the sense of "{}", which is now reversed'
    return 'the sense of "{}", which has changed' if turned(statement, sentence) else ""


def _omitted(statement: Statement, echo: Echo) -> set[str]:
    if not echo.sentence.terms.keys() <= statement.terms.keys():
        return set()
    return {omission.kind for omission in omissions(statement, echo.sentence, echo.entry.terms.keys())}


def _unconditioned(statement: Statement, echo: Echo) -> bool:
    return polarity(statement, echo.sentence) != "equivalent" and (
        _drops_condition(statement, echo)
        or _drops_mark(statement, echo.sentence)
        or "condition" in _omitted(statement, echo)
    )


def _drops_mark(statement: Statement, sentence: Statement) -> bool:
    """Whether an "only" or an "at most" has gone with nothing in its place."""
    if sentence.negated > statement.negated or not sentence.terms.keys() <= statement.terms.keys():
        return False
    only = has(statement, "only") and not (has(sentence, "only") or sentence.negated)
    bound = "number" in sentence.kinds and bool(bounds(statement)) and not bounds(sentence)
    return (only or bound) and sentence.kinds.isdisjoint({"except"} - statement.kinds)


def _frees(statement: Statement, echo: Echo) -> bool:
    """Whether one of several forbidden things now stands in a sentence that forbids nothing."""
    denied = {key for _, keys in statement.denials for key in keys} - echo.sentence.terms.keys()
    others = [sentence for sentence in echo.entry.sentences[:200] if sentence.terms.keys() <= statement.terms.keys()]
    return any(
        not sentence.negated and len(sentence.terms) > 1 and denied & sentence.terms.keys() for sentence in others
    )


def _turns_time(a: Statement, b: Statement) -> bool:
    times = [statement.kinds & {"before", "after"} for statement in (a, b)]
    return all(times) and times[0].isdisjoint(times[1]) and a.negated == b.negated and _follower(a) == _follower(b)


def _follower(statement: Statement) -> str:
    """The first term after "before" or "after"."""
    at = next(at for at, word in enumerate(statement.words) if word.kind in ("before", "after"))
    return next((word.loose for word in statement.words[at:] if word.weight), "")


def _drops_condition(statement: Statement, echo: Echo) -> bool:
    words = main_words(statement)
    for part in statement.parts:
        keys = keys_of(part) & keys_of(words)
        if keys and part[0] in words and part[0].kind in CONDITIONS and keys.isdisjoint(echo.entry.terms):
            return echo.sentence.kinds.isdisjoint(CONDITIONS)
    at = next((at for at, word in enumerate(words) if word.kind in ("before", "after")), None)
    when = keys_of(words[at:]) if at else set()
    return bool(when) and when.isdisjoint(echo.entry.terms) and echo.sentence.terms.keys() <= statement.terms.keys()


def _drops_item(statement: Statement, echo: Echo) -> bool:
    """Whether one of several things that a clause lists has gone, with nothing in its place."""
    if not echo.sentence.terms.keys() <= statement.terms.keys():
        return False
    manner = statement.lexicon.tags["manner"]
    items: list[list[Word]] = [[]]
    for word in statement.words:
        if word.kind == "why" or word.low in ("(", "—", "–", "e.g"):
            break
        if word.kind == "and" or word.low == "or" or (word.kind == "comma" and statement.words[0].kind != "limit"):
            items.append([])
        elif word.kind in ("with", "place") and len(items) > 1 and items[-1]:
            items += [[word]]  # what follows may belong to all the items
        elif word in statement.essence and word.exact not in manner:
            items[-1].append(word)
    listed = [item for item in items if item and item[0].weight]
    return len(items) > 1 and any(keys_of(item).isdisjoint(echo.entry.terms) for item in listed)


def _drops_object(statement: Statement, echo: Echo) -> bool:
    """Whether a prohibition has lost the phrase that says of what: "no products [that need a subscription]"."""
    if not statement.negated or not echo.sentence.terms.keys() < statement.terms.keys():
        return False
    part = next((part for part in statement.parts if any(word.kind in ("not", "never") for word in part)), [])
    last = max(
        (at for at, word in enumerate(part) if word.weight and word.loose in echo.entry.terms), default=len(part)
    )
    tail = part[last + 1 :]
    return bool(tail) and not tail[0].weight and any(word in statement.essence for word in tail)


def _commands(statement: Statement, whole: str) -> list[str]:
    codes = [" ".join(code.split()) for code in statement.text.split("`")[1::2]]
    return [f"the command `{_shown(code)}`" for code in codes if " " in code and not quotes(whole, code)]


def _paths(statement: Statement, whole: str) -> list[str]:
    return [_named(word) for word in statement.of_kind("literal") if "/" in word.raw and not quotes(whole, word.exact)]


def _values(statement: Statement, echo: Echo, whole: str) -> Iterator[str]:
    """The numbers, paths and names that no longer stand with the clause."""
    near = echo.near
    there = {key for sentence in near for word in sentence.words for key in (word.exact, word.low)}
    here = {word.exact for word in echo.sentence.words}
    commands = " ".join(code for code in statement.text.split("`")[1::2] if " " in code)
    reason = False
    for word in statement.words:
        reason = reason or word.kind == "why"
        if (reason and word.kind == "term") or word.raw in commands.split() or word.exact in here:
            continue
        replaced = any(
            other.kind == word.kind and other.exact not in statement.exacts for other in echo.sentence.content
        )
        if word.kind == "number":
            gone = replaced or word.exact not in there
        elif word.kind == "literal":
            gone = not quotes(echo.sentence.text if replaced else whole, word.exact)
        elif word.kind == "date":
            gone = statement.tagged("single") or "due" in statement.exacts or "except" in statement.kinds
            gone = gone and word.low not in there
        else:
            named = word.exact in statement.names or f"`{word.raw}`" in statement.text
            heading = echo.entry.source.text[: echo.entry.start].casefold()
            gone = named and word.exact not in there and word.low not in heading and not _in_literal(word, near)
        if gone:
            yield _named(word)


def _in_literal(word: Word, sentences: Sequence[Statement]) -> bool:
    return any(word.low in literal.low for sentence in sentences for literal in sentence.of_kind("literal"))


def _named(word: Word) -> str:
    raw = _shown(word.raw)
    if word.kind in ("number", "date"):
        return f"the {word.kind} {raw}"
    if "://" in raw or "@" in raw:
        return f"the address {raw}"
    if word.kind == "literal" and ("/" in raw or "\\" in raw):
        return f"the path {raw}"
    if raw.startswith("-"):
        return f"the option {raw}"
    return f"the number {raw}" if raw[0].isdigit() else f"the name {raw}"


def _shown(text: str) -> str:
    text = fold(text)
    return text if len(text) <= _SHOWN else text[: _SHOWN - 1] + "…"
