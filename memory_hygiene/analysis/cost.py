"""What memory costs on every call."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding, Ref, Span
from memory_hygiene.state.cache import Cache
from memory_hygiene.text.spans import union
from memory_hygiene.text.tokens import Tokenizer

DEFAULT_PRICE = 3.0
DAYS_A_MONTH = 30


@dataclass(frozen=True, slots=True)
class Cost:
    files: dict[str, int]
    tokens: int
    stale_tokens: int
    price_per_mtok: float
    calls_per_day: int | None

    @property
    def usd_per_call(self) -> float:
        return round(self.tokens * self.price_per_mtok / 1e6, 10)

    @property
    def usd_per_month(self) -> float | None:
        return round(self.usd_per_call * self.calls_per_day * DAYS_A_MONTH, 6) if self.calls_per_day else None


def price(study: Study, findings: Iterable[Finding], tokenizer: Tokenizer, cache: Cache) -> Cost:
    """Also sets each item's `tokens`. Exact counts are cached, so an unchanged night loads no vocabulary."""
    cached, used = cache.tokens, {}

    def count(text: str, masked: str) -> int:
        if not tokenizer.exact:
            return tokenizer.count(text)
        key = digest(masked, len(text))
        used[key] = cached[key] if key in cached else tokenizer.count(text)
        return used[key]

    files = dict.fromkeys((document.name for document in study.store.documents), 0)
    masked_files = study.snapshot | study.scanned
    for item in study.items:
        item.tokens = count(item.entry.text, item.id)
        files[item.entry.file] += item.tokens
    for document in study.store.documents:
        if document.name in masked_files:  # delimiters and headings are in the prompt too
            files[document.name] = count(document.text, masked_files[document.name])

    stale: defaultdict[Ref, list[Span]] = defaultdict(list)
    for finding in findings:
        if finding.group == "stale" and finding.severity != "note" and finding.entry:
            item = study.by_ref[Ref(finding.file, finding.entry)]
            # A date or a history word stands for the clause that it shows to be stale.
            cuts = [span for cut in finding.cuts for span in cut.spans if finding.rule != "dead-reference"]
            stale[item.ref] += [*finding.spans, *cuts] if finding.spans else [(0, len(item.text))]
    stale_tokens = 0
    for ref, spans in stale.items():
        item = study.by_ref[ref]
        text = " ".join(item.text[start:end] for start, end in union(spans))
        stale_tokens += item.tokens if text == item.text else min(count(text, text), item.tokens)

    cache.tokens = used
    prices = (study.settings.price_per_mtok, study.store.price_per_mtok, DEFAULT_PRICE)
    # A file that loads in part, or not at all for a bad byte, is still priced: mending it brings that cost.
    total = sum(files[document.name] for document in study.store.documents if document.loaded)
    return Cost(files, total, stale_tokens, next(p for p in prices if p is not None), study.settings.calls_per_day)
