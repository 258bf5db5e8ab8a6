"""Saves and forgets lessons, and sees when the owner's answers add up to one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from memory_hygiene.analysis.lessons import HISTORY, KEEP, folded, is_like
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.errors import UsageError
from memory_hygiene.merge.commit import Applied
from memory_hygiene.merge.edits.choice import Choice
from memory_hygiene.model import GROUP_OF
from memory_hygiene.state.ledger import Ledger, Lesson, Treatment
from memory_hygiene.text.pointer import is_pointer

_LIKE_ANSWERS = 3
_REMEMBERED = 200  # answers
_OPENING = 40  # characters of an entry
_SHORTEST = 6  # bytes that a suggested lesson must spell out
_SAME_START = 3  # characters


@contextmanager
def _ledger(context: StoreContext) -> Iterator[Ledger]:
    with context.folder.lock(context.settings.lock_timeout):
        ledger = context.ledger()
        yield ledger
        ledger.save(context.folder.ledger)


def check_lesson(study: Study, lesson: Lesson) -> None:
    like, to, host = lesson["like"], lesson["to"], study.host
    if not like.strip("*? "):
        raise UsageError("that lesson would fit every entry", 'Give some of their words, such as "Standup:*".')
    if study.masker(like).secrets or study.masker(like.replace("*", " ")).secrets:
        raise UsageError("a lesson may not hold a secret", "Put * in its place.")
    lacking = {
        "skill": not (host and host.skills_folder),
        "project": not study.settings.destinations.project,
        "memory": not (study.store.with_role("memory") and study.store.with_role("user")),
        "topic": not study.store.with_role("topic"),
    }
    if lacking.get(to):
        raise UsageError(f"{study.store.path} has no {to} file to move text to", "Choose another with --to.")


def learn(context: StoreContext, lesson: Lesson) -> None:
    with _ledger(context) as ledger:
        ledger.lessons = [
            *(one for one in ledger.lessons if one["like"].casefold() != lesson["like"].casefold()),
            lesson,
        ]


def forget(context: StoreContext, like: str) -> bool:
    """Whether the store had such a lesson."""
    if not any(one["like"].casefold() == like.casefold() for one in context.ledger().lessons):
        return False
    with _ledger(context) as ledger:
        ledger.lessons = [one for one in ledger.lessons if one["like"].casefold() != like.casefold()]
        ledger.declined_lessons.append(like.casefold())
    return True


def decline(context: StoreContext, lesson: Lesson) -> None:
    with _ledger(context) as ledger:
        ledger.declined_lessons.append(lesson["like"])


def _answer(choice: Choice) -> Lesson | None:
    """How a whole entry was treated, if that could hold for others like it."""
    proposal, own = choice.proposal, choice.offer.proposal
    if (
        len(choice.offer.items) != 1
        or own.twin
        or choice.offer.restores
        or any(GROUP_OF.get(one) == "trust" for one in own.rules)
    ):
        return None
    (item,) = choice.offer.items
    stays = proposal.action != "KEEP" and proposal.after and not is_pointer(proposal.after)
    if stays or item.lesson or item.suspect or item.masked.secrets or item.entry.link:
        return None
    moved = next((one.kind for one in proposal.destinations), None)
    to: Treatment = KEEP if proposal.action == "KEEP" else moved or HISTORY
    return Lesson(like=re.sub(r"[*?]|\d[\d.,:/-]*", "*", folded(item.text)[:_OPENING]), to=to)


def note_answers(applied: Applied) -> None:
    if answers := [*filter(None, map(_answer, applied.batch.choices))]:
        with _ledger(applied.batch.inputs.context) as ledger:
            ledger.like_answers = [*ledger.like_answers, *answers][-_REMEMBERED:]


def _shared_opening(openings: list[str]) -> str:
    shared = takewhile(lambda chars: len(set(chars)) == 1, zip(*openings, strict=False))
    start = "".join(chars[0] for chars in shared)
    if any(re.match(r"\w\w", one[len(start) - 1 :], re.ASCII) for one in openings):
        start = re.sub(r"\w+\Z", "", start, flags=re.ASCII)  # not half a word
    return start.rstrip("* ")


def suggestions(applied: Applied) -> Iterator[tuple[Lesson, int]]:
    """Lessons that three or more answers agree on and no other entry speaks against, each with that number."""
    ledger = applied.batch.inputs.context.ledger()
    alike = defaultdict(list)
    for answer in ledger.like_answers:
        alike[answer["like"][:_SAME_START]].append(answer)
    for answers in alike.values():
        latest = answers[-_LIKE_ANSWERS:]
        if len(latest) < _LIKE_ANSWERS or len({one["to"] for one in latest}) > 1:
            continue
        start, to = _shared_opening([one["like"] for one in latest]), latest[0]["to"]
        like = f"{start}*"
        known = like in ledger.declined_lessons or any(is_like(start, one["like"]) for one in ledger.lessons)
        staying = [item for item in applied.after.items if is_like(item.text, like)]
        others = [item for item in staying if to != KEEP or not ledger.entries.get(item.id, item.record).get("kept")]
        if len(start.replace("*", "").encode()) >= _SHORTEST and not known and not others:
            yield Lesson(like=like, to=to), sum(one["to"] == to and one["like"].startswith(start) for one in answers)
