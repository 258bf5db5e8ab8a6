"""Says where a text is, or where it went and when. It searches unmasked text, and prints only masked."""

from collections.abc import Iterator

from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.detect.secrets.masking import Masker
from memory_hygiene.errors import UnreadableError
from memory_hygiene.merge.bookkeeping import meta_of
from memory_hygiene.merge.departures import Departure, contains, departures
from memory_hygiene.stores.envfile import ENV_FILE, moved_secrets
from memory_hygiene.stores.files import decode
from memory_hygiene.text.inert import one_line


def _has_words(text: str, wanted: str) -> bool:
    """All of them, in any order."""
    folded = text.casefold()
    return all(word in folded for word in wanted.casefold().split())


def _how(study: Study, departure: Departure) -> str:
    commit = departure.commit
    if commit is None:
        return "since the last audit, outside a merge"
    if not commit.merge or commit.kind == "before":
        return f"by {commit.when:%Y-%m-%d}, outside a merge"
    merge = study.ledger.merge(commit.merge)
    decision = next((one for one in (merge["decisions"] if merge else ()) if departure.id in one["ids"]), None)
    what = f": {decision['action']} to {', '.join(decision['destinations']) or 'the history alone'}" if decision else ""
    return f"on {commit.when:%Y-%m-%d}, in {commit.kind} {commit.merge}{what}"


def _other_places(study: Study, wanted: str) -> Iterator[str]:
    """Those outside the entries. They are named, and not quoted."""
    for gap in study.gaps:
        if any(contains(secret.value, wanted) for secret in gap.masked.secrets):
            yield f"{gap.file}, outside its entries, from line {gap.line}"
    around = [(f"the skill {skill.name}", skill.body) for skill in study.surroundings.skills or ()]
    around += [(passage.name, passage.text) for passage in study.surroundings.passages]
    around += [(f"{ENV_FILE}, as {name}", value) for name, value in moved_secrets(study.store.root).items()]
    yield from (name for name, text in around if any(_has_words(part, wanted) for part in text.split("\n\n")))


def _journals(context: StoreContext, wanted: str) -> Iterator[str]:
    """The journal is the only record of a text that the history masks."""
    try:
        records = context.journal.records()
    except UnreadableError as error:
        context.run.tell(f"The undo journal was not searched: {error}")
        return
    for record in records:
        masked = "\n".join(meta_of(record)["before"].values())
        unmasked = "\n".join(decode(change.before)[0] for change in record.changes if change.memory)
        if contains(unmasked, wanted) and not contains(masked, wanted):
            yield f"The undo journal of merge {record.id} holds it. `memory-hygiene purge` deletes that."


def find(context: StoreContext, wanted: str) -> list[str]:
    """Lines for the user; none if the text is nowhere."""
    study = context.study(context.load(), context.ledger())
    # A doubtful secret is masked only where a cue points at it, but the one that is searched for shows nowhere.
    masked = [*(item.masked for item in study.items), *(gap.masked for gap in study.gaps)]
    values = {secret.value for one in masked for secret in one.secrets}
    hide = Masker(
        [value for value in values if any(contains(value, word) for word in wanted.split()) or contains(wanted, value)]
    )
    lines = [
        f"Now in {item.label}: {one_line(hide(item.text).text, 300)}"
        for item in study.items
        if _has_words(item.entry.text, wanted) or _has_words(item.text, wanted)
    ]
    lines += [f"Now in {one_line(hide(name).text)}" for name in _other_places(study, wanted)]
    for departure in departures(context, study):
        text = study.masker(departure.entry.text).text
        if _has_words(departure.entry.text, wanted) or _has_words(text, wanted):
            lines += [
                f"Left {one_line(departure.entry.file)} {one_line(_how(study, departure))}",
                f"  {one_line(hide(text).text, 600)}",
                f"  To bring it back: {study.restore_command([departure.id])}",
            ]
    return [*lines, *_journals(context, wanted)]
