"""The calls that shorten a store: one reads and drafts, one checks, and both are made again if need be."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from memory_hygiene.analysis.compare import audience_of
from memory_hygiene.analysis.item import Item
from memory_hygiene.detect.compare import Difference, Kind, difference
from memory_hygiene.judge import Judge
from memory_hygiene.judge.drafting import REVISE, SHORTEN, STALE
from memory_hygiene.judge.questions import Row, reason_for_plan
from memory_hygiene.merge.edits.offer import Offer
from memory_hygiene.merge.propose.compose import Composer
from memory_hygiene.merge.propose.drafts import why_closed, why_unwritable
from memory_hygiene.merge.propose.remainder import remainder
from memory_hygiene.merge.propose.revision import Revision, Wording
from memory_hygiene.model import Category, Cut

_SURPLUS = 1.4  # a model saves less than it believes, and some of its drafts fail
_WITHDRAWN = (
    Category.EVENT, Category.STATUS, Category.PASSING, Category.EXPIRED, Category.VERSION, Category.STAMP,
    Category.DEBRIS, Category.SECTION, Category.DUPLICATE,
)  # fmt: skip
_SAID_ONCE = (Kind.DROPPED, Kind.TRIMMED)  # where two wordings become one, the words of one are bound to go

Attempt = tuple[Revision, str, str, bool]  # what it must say, its text, and whether it is needed


class Shortening:
    def __init__(self, composer: Composer, judge: Judge, offers: Mapping[Item, Offer], skip: Sequence[Item]) -> None:
        """`offers` are the rules' proposals, by each of their entries. The entries in `skip` have a draft already."""
        self.composer, self.study, self.judge, self.offers = composer, composer.study, judge, offers
        files = {document.name for document in self.study.store.documents if document.loaded and not document.damage}
        self.items = [
            item
            for item in self.study.items
            if item.entry.file in files and not item.suspect and not item.record.get("withheld")
        ]
        self.skip = set(skip)
        self.revisions = {item: Revision(item) for item in self.items if self._is_open(item)}
        self.withdrawn: dict[Item, str] = {}
        self.contradictions: list[tuple[Item, Item, str]] = []
        self.unusable = 0  # cuts and merges that were not taken

    def _is_open(self, item: Item) -> bool:
        offer = self.offers.get(item)
        alone = not offer or len(offer.items) == 1
        plain = item.may_edit_wording and item.entry.kind != "code" and not item.masked.secrets
        declined = "near-ceiling" in item.record.get("kept", ())
        return alone and plain and not (declined or item in self.skip or why_closed(self.composer, item, offer))

    def _suspected(self, item: Item) -> list[str]:
        """What the rules would cut as stale or repeated, which the model may overrule."""
        offer = self.offers.get(item)
        if not offer or offer.proposal.category not in _WITHDRAWN or item.masked.secrets:
            return []
        return [item.text[slice(*span)] for cut in offer.cuts[offer.items.index(item)] for span in cut.spans]

    def _under(self, item: Item) -> str:
        """The same words under Production and under Staging are no repeat."""
        return self.study.masker(" > ".join(filter(None, (*item.entry.headings, item.entry.context)))).text

    def _sent(self, item: Item, text: str, **more: object) -> Row:
        row = {"file": item.entry.file, "under": self._under(item), "text": text, "length": len(text), **more}
        return {name: value for name, value in row.items() if value}

    def _aim(self, item: Item, text: str, excess: int) -> int:
        """A model gets nearer to a length for each entry than to a sum for the file. It is 0 where there is room."""
        document = self.study.store.document(item.entry.file)
        return round(len(text) * max(0.5, 1 - _SURPLUS * excess / document.size)) if excess and document else 0

    def _files(self, items: Sequence[Item], excess: Mapping[str, int], batch: Sequence[int]) -> Row:
        """Where a file takes several calls, each is asked for its share."""
        files = []
        for document in self.study.store.documents:
            sent = sum(len(items[at].text) for at in batch if items[at].entry.file == document.name)
            if sent:
                share = sent / sum(len(item.text) for item in items if item.entry.file == document.name)
                save = round(excess.get(document.name, 0) * share * _SURPLUS)
                name = self.study.masker(document.name).text
                files.append({"file": name, "size": document.size, "limit": document.limit, "save": save})
        return {"files": files}

    def read(self, excess: Mapping[str, int]) -> None:
        """`excess` is how far each file is above the target."""
        sent = [
            self._sent(
                item,
                item.text,
                suspected=self._suspected(item),
                aim=self._aim(item, item.text, excess.get(item.entry.file, 0)) if item in self.revisions else 0,
                locked=item not in self.revisions,
            )
            for item in self.items
        ]
        rows = self.judge.ask(SHORTEN, sent, partial(self._files, self.items, excess))
        for row in rows:
            self._note(row)
        self._check(list(self._attempts(rows)), [one for one in self.revisions.values() if one.repeats])

    def _note(self, row: Row) -> None:
        item, action = self.items[row["entry"]], row["action"]
        other = self.items[row["other"]] if row["other"] is not None else None
        reason = reason_for_plan(row["reason"] or action).rstrip(".")
        reason = f"{reason[:1].upper()}{reason[1:]}."
        if action == "lasting" and self._suspected(item):
            self.withdrawn[item] = reason
        elif action == "contradiction" and other and self._are_read_together(item, other):
            self.contradictions.append((item, other, reason))
        elif action in (*STALE, "repeat", "merge") and item in self.revisions and "kept" not in item.record:
            # An entry that its owner has kept may be worded anew, but loses nothing.
            self.unusable += not self._cut(self.revisions[item], other, row, reason)

    def _are_read_together(self, item: Item, other: Item) -> bool:
        return other is not item and audience_of(self.study, item) == audience_of(self.study, other)

    def _cut(self, revision: Revision, other: Item | None, row: Row, reason: str) -> bool:
        if row["action"] in STALE:
            return revision.cut_stale(row["quote"], Category(row["action"]), reason)
        if not other or not other.entry.loaded or not self._are_read_together(revision.item, other):
            return False
        if row["action"] == "merge":
            return self._merge(revision, self.revisions.get(other))
        if span := revision.locate(row["quote"] or revision.item.text):
            revision.repeats.append(Cut((span,), Category.DUPLICATE, f"{other.label} says it too.", twin=other.ref))
        return bool(span)

    def _merge(self, goes: Revision, stays: Revision | None) -> bool:
        taken = [one for revision in self.revisions.values() for one in revision.absorbed]
        if not stays or goes.absorbed or goes in taken or stays in taken or goes.item.entry.link:
            return False
        if (goes.item.entry.file, self._under(goes.item)) != (stays.item.entry.file, self._under(stays.item)):
            return False
        stays.absorbed.append(goes)
        return True

    def _attempts(self, rows: Sequence[Row]) -> Iterator[Attempt]:
        for row in rows:
            merges = row["action"] == "merge" and row["other"] is not None
            revision = self.revisions.get(self.items[row["other" if merges else "entry"]])
            if not revision or not row["text"]:
                continue
            if merges and revision.absorbed:
                yield revision, revision.joint, row["text"], True
            elif row["action"] in ("mend", "shorten"):
                yield revision, revision.rest, row["text"], row["action"] == "mend" and bool(revision.cuts)

    def _staying(self, twin: Item) -> str:
        """What is left of the other copy if every proposal is approved, so that two repeats never both go."""
        revision, offer = self.revisions.get(twin), self.offers.get(twin)
        if revision and revision.cuts:
            return revision.rest
        return offer.afters[offer.items.index(twin)] or "" if offer and offer.proposal.recommended else twin.text

    def _without_repeats(self, revision: Revision) -> tuple[str, str]:
        """The entry beside its twins, before and after."""

        def shown(item: Item, text: str) -> str:
            return f"{under}: {text}" if text and (under := self._under(item)) else text

        twins = dict.fromkeys(self.study.by_ref[cut.twin] for cut in revision.repeats if cut.twin)
        beside = [shown(twin, self._staying(twin)) for twin in twins]
        texts = remainder(revision.item, revision.stale), revision.rest
        before, after = ("\n".join(filter(None, [*beside, shown(revision.item, text)])) for text in texts)
        return before, after

    def _offline(self, revision: Revision, before: str, text: str, needed: bool) -> Difference:
        why = why_unwritable(self.composer, revision.item, text)
        if len(text) >= len(revision.item.text if needed and not revision.absorbed else before):
            why = "it is no shorter"
        if why:
            return Difference("differs", (), (), why)
        return difference(before, text, _SAID_ONCE if before != revision.rest else ())

    def _check(self, attempts: Sequence[Attempt], repeating: Sequence[Revision] = ()) -> None:
        attempts = [(one, before, text.strip(), needed) for one, before, text, needed in attempts]
        attempts = [one for one in attempts if one[1] not in ("", one[2])]  # a model may hand a text back as it is
        repeats = [self._without_repeats(revision) for revision in repeating]
        offline = [*(difference(*pair, _SAID_ONCE) for pair in repeats), *(self._offline(*one) for one in attempts)]
        checked = self.judge.differences([*repeats, *(one[1:3] for one in attempts)], offline)
        for revision, (_, after), found in zip(repeating, repeats, checked, strict=False):
            revision.repeats_checked = found.verdict == "same"
            if found.verdict == "differs" or not after:
                self.unusable += len(revision.repeats)
                revision.repeats = []
        for (revision, before, text, needed), found in zip(attempts, checked[len(repeats) :], strict=True):
            revision.wordings.append(Wording(before, text, needed, found))

    def _sent_back(self, revision: Revision, excess: int, mend: bool) -> Row | None:
        """A refused wording goes back if it is wanted, and any entry does if its file is still above the target."""
        before, best = revision.joint, revision.best(revision.joint)
        tried = revision.wordings if mend else ()
        refused = [one for one in tried if one.before == before and one.found.verdict == "differs"]
        lacking = mend and not best and (revision.absorbed or revision.flaw or any(one.needed for one in refused))
        if not before or not (excess or lacking):
            return None
        told: Row = {"accepted": best.text, "accepted_length": len(best.text)} if best else {}
        told["aim"] = self._aim(revision.item, best.text if best else before, excess)
        if refused:
            told |= {"refused": refused[-1].text, "why": refused[-1].found.reason}
        elif lacking:
            told["why"] = revision.flaw or "it says some things twice"
        return self._sent(revision.item, before, **told)

    def revise(self, excess: Mapping[str, int], mend: bool = True) -> None:
        """Without `mend` it only asks for tighter wordings, since a refused one goes back once."""
        merged = {one for revision in self.revisions.values() if revision.merged for one in revision.absorbed}
        sent = {
            revision: row
            for item, revision in self.revisions.items()
            if revision not in merged and (row := self._sent_back(revision, excess.get(item.entry.file, 0), mend))
        }
        asked = list(sent)
        rows = self.judge.ask(REVISE, [*sent.values()], partial(self._files, [one.item for one in asked], excess))
        attempts = []
        for revision, text in {asked[row["entry"]]: row["text"] for row in rows}.items():
            needed = bool(revision.absorbed) or any(one.needed for one in revision.wordings)
            attempts.append((revision, revision.joint, text, needed))
        self._check(attempts)
