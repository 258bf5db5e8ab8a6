"""The changes between two wordings that can be shown without knowing what the words mean.

Each check takes the old and the new side of a pair. To mend a false alarm, find the check by the words of its reason.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from memory_hygiene.detect.compare import order
from memory_hygiene.detect.compare.pair import CONDITIONS, Run, Side
from memory_hygiene.detect.compare.terms import Term, commands, cut_at, has, is_dense, word_keys
from memory_hygiene.lang.words import Shape
from memory_hygiene.lang.words import words as tokens_of
from memory_hygiene.text.inert import one_line
from memory_hygiene.text.patterns import pattern

_LIST = ("comma", "and", "or")
_SCOPE = 12  # terms that a negation is followed for
_MOST_CLAUSES = 50  # that are set against each other
_STRUCK = r"~~[^~\n]++~~|<(?:s|del|strike)>|<!--"


class Kind(Enum):
    VALUE = auto()  # a name, number, path or command went or changed
    DROPPED = auto()  # a clause, a condition or an item of a list went
    TRIMMED = auto()  # a phrase such as "in replies" went
    ADDED = auto()  # something came that leaves the rest as it was
    LIMITED = auto()  # a rule gained a condition
    STRENGTH = auto()
    REVERSED = auto()  # negated, cancelled or swapped


class Change(NamedTuple):
    kind: Kind
    reason: str


def _stands_in(term: Term, side: Side) -> bool:
    """Whether a value is a piece of a longer one, as in pi@10.0.0.4 or 06:00-09:00. A longer path is another path."""
    return term.key in side.pieces or (term.is_a("value") and side.pieces.issuperset(pattern("[:@]").split(term.key)))


def _own_values(side: Side, other: Side) -> list[Term]:
    """One word of a longer name may go, and so may a name in a reason."""
    found = []
    for at, word in enumerate(side.words):
        if word.key in side.other.keys or not word.is_a("name", "number", "value"):
            continue
        beside = [side.words[to] for to, gap in ((at - 1, at), (at + 1, at + 1)) if not side.gaps[gap]]
        longer = word.is_a("name") and any(one.text[0].isupper() and one.key in side.other.keys for one in beside)
        if not (longer or (word.is_a("name") and word in side.reasons)) and not _stands_in(word, other):
            found.append(word)
    return found


def _values(old: Side, new: Side) -> Iterator[Change]:
    flat = " ".join(new.text.split())
    for command in commands(old.text):
        if not re.search(rf"{re.escape(command)}(?![\w/-])", flat):
            yield Change(Kind.VALUE, f"drops the command `{one_line(command, 80)}`")
    yield from (Change(Kind.VALUE, f"drops {old.quote([word])}") for word in _own_values(old, new))
    # A new name in the place of other words may be their short form.
    for word in _own_values(new, old):
        if not word.is_a("name"):
            yield Change(Kind.ADDED, f"adds {new.quote([word])}")


def _revalued(old: Side, new: Side) -> Iterator[Change]:
    for kind in ("number", "period"):
        before, after = (Counter(term.key for term in side.all(kind)) for side in (old, new))
        went = [term for term in old.all(kind) if before[term.key] > after[term.key]]
        came = [term for term in new.all(kind) if term.key not in before and not _stands_in(term, old)]
        if went and came and not _stands_in(went[0], new):
            yield Change(Kind.VALUE, f"{old.quote(went[:1])} became {new.quote(came[:1])}")


def _scope(side: Side, at: int, *ends: str) -> list[Term]:
    """The words that the term at `at` governs: those after it, or those before it if its clause ends there."""
    after, before = side.terms[at + 1 : at + _SCOPE], side.terms[max(at - _SCOPE, 0) : at][::-1]
    for terms in (before,) if side.terms[at].is_a("trailing") else (after, before):
        words: list[Term] = []
        for term in terms:
            if term.is_a("end", "close") or (term.is_a(*ends) and (words or term.is_a("break"))):
                break
            words += [term] * term.is_a("word")
        if words:
            return sorted(words, key=lambda word: word.span)
    return []


def _denials(side: Side) -> list[set[str]]:
    """For each negation, the keys of every word that it may reach, down a list too."""
    places = (
        at
        for at, term in enumerate(side.terms)
        if term.is_a("negation")
        or (term.is_a("unless") and "unless" not in side.other.kinds)
        or (term.is_a("negative") and term.key not in side.other.keys)
    )
    return [word_keys(_scope(side, at, "negation", "but")) for at in places]


def _is_recast(old: Side, new: Side) -> bool:
    """Whether "never X without Y" may have become "Y before X" or "X only if Y"."""
    double = len(old.all("negation", "unless")) > 1 or {"negation", "before"} <= old.kinds
    return (
        double
        and "without" not in old.kinds & new.kinds
        and any(kind in new.kinds - old.kinds for kind in ("before", "first", "only", "firm"))
    )


def _lost_negations(side: Side, other: Side) -> Iterator[tuple[list[Term], bool]]:
    """Each negation that the other text lacks, with its words, and whether that text now affirms them."""
    if "negation" not in side.kinds or _is_recast(side, other):
        return
    scopes = {
        term: _scope(side, at, "break", "negation", "unless")
        for at, term in enumerate(side.terms)
        if "negation" in term.kinds and term not in side.reasons
    }
    uses = Counter(key for words in scopes.values() for key in word_keys(words))
    theirs = _denials(other)
    denied = set[str]().union(*theirs)
    reworded = any(keys.isdisjoint(uses) and not all(key in side.keys for key in keys) for keys in theirs)
    for term, words in scopes.items():
        kept = [word.key for word in words if word.key in other.keys]
        # A word that another negation has too may be denied for that one's sake.
        if words and denied.isdisjoint([key for key in kept if uses[key] == 1] or kept):
            affirmed = len(kept) == len(words) or (2 * len(kept) >= len(words) and not reworded)
            if affirmed or not reworded:
                yield sorted([term, *words], key=lambda one: one.span), affirmed


def _negations(old: Side, new: Side) -> Iterator[Change]:
    for terms, affirmed in _lost_negations(old, new):
        if affirmed:
            yield Change(Kind.REVERSED, f"drops the negation in {old.quote(terms)}")
        elif not new.own:
            yield Change(Kind.DROPPED, f"drops {old.quote(terms)}")
    for terms, affirmed in _lost_negations(new, old):
        if affirmed and not has(old.own, "negative"):
            yield Change(Kind.REVERSED, f"adds the negation in {new.quote(terms)}")


def _affirmed(side: Side) -> list[Sequence[Term]]:
    """The first part of each clause that denies nothing."""
    clauses = (clause for clause in cut_at(side.terms, "end") if not has(clause, "negation", "negative"))
    openings = (part for clause in clauses for part in cut_at(clause, "comma")[:1])
    return [part for part in openings if len(word_keys(part)) > 1][:_MOST_CLAUSES]


def _freed(old: Side, new: Side) -> Iterator[Change]:
    """What was forbidden now makes up a clause that forbids nothing, though the negation still stands elsewhere."""
    if "negation" in old.kinds & new.kinds:
        denials, before = _denials(old)[:_MOST_CLAUSES], [word_keys(clause) for clause in _affirmed(old)]
        for clause in _affirmed(new):
            keys = word_keys(clause)
            if keys not in before and any(keys <= denied for denied in denials):
                yield Change(Kind.REVERSED, f"drops the negation before {new.quote(clause)}")


def _surplus(side: Side, other: Side, *kinds: str) -> list[Term]:
    """The terms of these kinds, if `side` has more of them than the other. Those of its own come first."""
    ours, theirs = [term for term in side.all(*kinds) if term not in side.reasons], other.all(*kinds)
    spelled = {term.key for term in theirs}
    return sorted(ours, key=lambda term: term.key in spelled)[:1] if len(ours) > len(theirs) else []


def _strength(old: Side, new: Side) -> Iterator[Change]:
    firm, advice = _surplus(old, new, "firm"), _surplus(old, new, "advice")
    turns = [
        (firm, _surplus(new, old, "advice", "hedge") or _surplus(new, old, "wish")),
        (advice, _surplus(new, old, "wish") if "wish" not in old.kinds else []),
        (_surplus(old, new, "hedge"), _surplus(new, old, "firm", "all")),
        (_surplus(old, new, "ceiling"), _surplus(new, old, "floor")),
        (_surplus(old, new, "floor"), _surplus(new, old, "ceiling")),
        (_surplus(old, new, "unless"), _surplus(new, old, "if") if old.kinds & {"negation"} <= new.kinds else []),
        (_surplus(old, new, "if"), _surplus(new, old, "unless")),
    ]
    for went, came in turns:
        if went and came:
            yield Change(Kind.STRENGTH, f"{old.quote(went)} became {new.quote(came)}")
    if hedge := _surplus(new, old, "hedge"):
        yield Change(Kind.STRENGTH, f"adds {new.quote(hedge)}")


def _limits(old: Side, new: Side) -> Iterator[Change]:
    """Small words that narrow a statement, unless another such word may have taken their place."""
    for kinds in (("only",), ("unless",), ("ceiling", "floor") if "number" in new.kinds else ()):
        went = _surplus(old, new, *kinds)
        if went and not has(went, "link") and not _surplus(new, old, "only", "unless", "negation", "sign", "if"):
            yield Change(Kind.DROPPED, f"drops {old.quote(went)}")
    came = _surplus(new, old, "only", "unless")
    if came and not old.own and not _surplus(old, new, "only", "unless", "negation", "all", "firm", "if"):
        yield Change(Kind.LIMITED, f"adds {new.quote(came)}")
    for keys, gap in old.joints.items():
        went = [term for term in gap if term.is_a("and", "or")]
        came = [term for term in new.joints.get(keys, ()) if term.is_a("and", "or")]
        if went and came and has(went, "or") != has(came, "or") and "negation" not in old.kinds:
            yield Change(Kind.STRENGTH, f"{old.quote(went)} became {new.quote(came)}")


def _is_item(run: Run, other: Side) -> bool:
    """Whether the run is a whole clause or a whole item of a list. A label or a remark in brackets is neither."""
    if has(run.after[:1], "colon") or (has(run.before, "open") and has(run.after, "close")):
        return False
    if has(run.before, "end", "open", "colon", *_LIST) and has(run.after, "end", "close", *_LIST):
        return True
    closed_up = other.joints.get((run.left, run.right))
    return (
        has([*run.before[-1:], *run.after[:1]], *_LIST)
        and closed_up is not None
        and not has(closed_up, "break", *_LIST)
    )


def _is_condition(run: Run) -> bool:
    return has(run.before, *CONDITIONS) and has(run.after, "break", *CONDITIONS)


def _with_lead(run: Run) -> list[Term]:
    return [*(term for term in run.before[-1:] if term.is_a("opener", *CONDITIONS)), *run.words]


def _is_short(run: Run) -> bool:
    """One character of a dense script is seldom a word."""
    return len(run.words) == 1 and is_dense(run.words[0].key)


def _dropped(old: Side, new: Side) -> Iterator[Change]:
    # Amid other edits a lost phrase is mostly padding. As the only edit, it was the point.
    only_edit = len(old.runs) == 1 and not new.own
    for run in old.unreplaced:
        tail = len(run.words) > 1 and has(run.after, "end") and not has(run.before, "break")
        phrase = only_edit and (tail or has(run.before[-1:], "opener"))
        whole = _is_item(run, new) or _is_condition(run)
        if (whole or phrase) and not _is_short(run):
            yield Change(Kind.DROPPED if whole else Kind.TRIMMED, f"drops {old.quote(_with_lead(run))}")


def _added(old: Side, new: Side) -> Iterator[Change]:
    """A shorter wording has little cause to add more than a word or a label."""
    is_rule = not old.kinds.isdisjoint(("negation", "firm", "wish", *CONDITIONS))
    for run in new.unreplaced:
        label = has(run.after[:1], "colon")
        inserted = not (old.own or label or has(run.before, "break", *_LIST) or has(run.after[:1], "comma"))
        if _is_condition(run) or (inserted and is_rule and not _is_short(run)):
            yield Change(Kind.LIMITED, f"adds {new.quote(_with_lead(run))}")
        elif inserted or has(run.words, "name") or _is_item(run, old) or (len(run.words) > 1 and not label):
            yield Change(Kind.ADDED, f"adds {new.quote(_with_lead(run))}")


def _spelled(text: str) -> list[str]:
    return [token.key for token in tokens_of(text) if token.shape is not Shape.MARK]


def _substituted(old: Side, new: Side) -> Iterator[Change]:
    """One word for another, with nothing else touched, is no shortening."""
    if len(old.own) == len(new.own) == 1 and not has(old.own, "wish") and not is_dense(old.own[0].key):
        went, came = _spelled(old.text), _spelled(new.text)
        if len(went) == len(came) and sum(one != other for one, other in zip(went, came, strict=True)) == 1:
            yield Change(Kind.VALUE, f"{old.quote(old.own)} became {new.quote(new.own)}")


def cancellations(old: Side, new: Side) -> Iterator[Change]:
    """Text around a statement that takes it back."""
    if len(pattern(_STRUCK).findall(new.text)) > len(pattern(_STRUCK).findall(old.text)):
        yield Change(Kind.REVERSED, "strikes the text out")
    if came := _surplus(new, old, "cancel"):
        yield Change(Kind.REVERSED, f"adds {new.quote(came)}")


def _reordered(old: Side, new: Side) -> Iterator[Change]:
    for one, other in order.swaps(old, new):
        went, came = (_surplus(side, side.other, "before") + _surplus(side, side.other, "after") for side in (old, new))
        if went and came:
            yield Change(Kind.REVERSED, f"{old.quote(went[:1])} became {new.quote(came[:1])}")
        else:
            yield Change(Kind.REVERSED, f"{old.quote(one)} and {old.quote(other)} changed places")


_CHECKS = (
    cancellations,
    _negations,
    _freed,
    _reordered,
    _strength,
    _revalued,
    _substituted,
    _values,
    _limits,
    _dropped,
    _added,
)


def changes(old: Side, new: Side) -> list[Change]:
    """Every change that can be shown, the gravest first."""
    return list(dict.fromkeys(change for check in _CHECKS for change in check(old, new)))
