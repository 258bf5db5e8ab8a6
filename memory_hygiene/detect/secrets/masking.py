"""The gate that memory text passes before it is shown or stored: each secret becomes a numbered placeholder."""

from bisect import bisect_right
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from memory_hygiene.aliases import Span
from memory_hygiene.detect.secrets import find_secrets
from memory_hygiene.detect.secrets.contacts import find_contacts
from memory_hygiene.detect.secrets.hits import PLACEHOLDER, Evidence, Hit, merge
from memory_hygiene.detect.secrets.known import KnownValues, is_distinctive, repeats
from memory_hygiene.detect.secrets.naming import env_name
from memory_hygiene.detect.secrets.view import View
from memory_hygiene.errors import RefusedError

# A mask can bring a cue within reach of a further value, so masked text is searched again, this often at most.
_ROUNDS = 5


@dataclass(frozen=True, slots=True)
class Secret:
    """One occurrence of a masked value."""

    placeholder: str
    value: str = field(repr=False)
    kind: str  # a phrase for people: "password", "GitHub token"
    personal: bool  # a card number, IBAN or national id, not a credential
    span: Span  # of the placeholder, in the masked text
    env_name: str  # a hint, not unique
    strong: bool = True  # False for a doubtful hit: a warning, masked only where it stands, and its move only offered
    copy: bool = False  # known only because the same value is a secret in another place

    @property
    def spreads(self) -> bool:
        """Whether the value is masked in other entries too."""
        return self.strong and is_distinctive(self.value)


@dataclass(frozen=True, slots=True)
class Contact:
    """An e-mail or street address, a phone number or a birth date. It is not masked."""

    kind: str
    span: Span  # in the masked text


@dataclass(frozen=True, slots=True)
class Masked:
    text: str
    secrets: tuple[Secret, ...] = ()
    contacts: tuple[Contact, ...] = ()


class Masker:
    """Masks any number of texts. `known` values are masked wherever they stand, short ones as whole words.

    `found` takes the secrets of texts masked earlier. They keep their kind, and those that are doubtful, or could
    be an ordinary word or number, are left out.
    """

    def __init__(self, known: Collection[str] = (), found: Iterable[Secret] = ()) -> None:
        labels = dict.fromkeys(known, ("secret", False))
        labels |= {secret.value: (secret.kind, secret.personal) for secret in found if secret.spreads}
        self._known, self._knows_any = KnownValues(labels), bool(labels)

    def __call__(self, text: str, context: str = "") -> Masked:
        view = View(text)
        hits: list[Hit] = []
        masked = Masked(text)
        for _ in range(_ROUNDS):
            new = find_secrets(view, context)
            new = view.in_source(_unmasked(view.text, new + repeats(view.text, new) + self._known.find(view.text)))
            if not new:
                break
            hits = merge(hits + _before_masking(new, masked, hits) if hits else new)
            masked = _render(text, hits)
            view = View(masked.text)
        contacts = tuple(Contact(hit.kind, (hit.start, hit.end)) for hit in view.in_source(find_contacts(view)))
        return Masked(masked.text, masked.secrets, contacts) if contacts else masked

    def finds_known(self, text: str) -> bool:
        """Whether a known value stands in `text`: much cheaper than masking it."""
        return self._knows_any and bool(self._known.find(View(text).text))


_PLAIN = Masker()


def mask(text: str, context: str = "", known: Collection[str] = ()) -> Masked:
    """Mask one entry or a whole file. `context` is the entry's: the headings above it, and its table's header row."""
    return (Masker(known) if known else _PLAIN)(text, context)


def mask_all(
    texts: Sequence[str], contexts: Sequence[str] | None = None, known: Collection[str] = (), clean: Container[int] = ()
) -> list[Masked]:
    """Mask each text, and in all of them the strong, distinctive values found in any.

    `clean` has the positions of the texts in which an earlier search found nothing.
    """
    pairs = list(zip(texts, [""] * len(texts) if contexts is None else contexts, strict=True))
    alone = Masker(known)
    results = [
        Masked(text) if at in clean and not alone.finds_known(text) else alone(text, context)
        for at, (text, context) in enumerate(pairs)
    ]
    found = [secret for result in results for secret in result.secrets if secret.spreads]
    if not found:
        return results
    together = Masker(known, found)

    def may_change(result: Masked) -> bool:
        doubted = (secret.value for secret in result.secrets if not secret.strong)
        return any(map(together.finds_known, (result.text, *doubted)))

    return [together(*pair) if may_change(result) else result for pair, result in zip(pairs, results, strict=True)]


def refill(text: str, masked: Masked) -> str:
    """Put the values of `masked` back into `text`, which was cut from it or reworded."""
    values = {literal: literal for literal in PLACEHOLDER.findall(masked.text)}
    values |= {secret.placeholder: secret.value for secret in masked.secrets}
    for placeholder in PLACEHOLDER.findall(text):
        if placeholder not in values:
            raise RefusedError(
                f"The text holds {placeholder}, which stands for nothing in its entry",
                "Remove the placeholder, or make a new plan.",
            )
    return PLACEHOLDER.sub(lambda match: values[match[0]], text)


def described(secrets: Iterable[Secret]) -> str:
    """Their kinds in words: "a password and an API key"."""
    kinds = dict.fromkeys("password or key" if secret.kind == "secret" else secret.kind for secret in secrets)
    return " and ".join(f"{'an' if kind[0] in 'aeioAEIO' else 'a'} {kind}" for kind in kinds)


def has_placeholder(text: str) -> bool:
    return PLACEHOLDER.search(text) is not None


def _unmasked(text: str, hits: list[Hit]) -> list[Hit]:
    """The hits that neither start nor end inside a placeholder."""
    if not hits:
        return hits
    inside = {place for match in PLACEHOLDER.finditer(text) for place in range(*match.span())}
    return [hit for hit in hits if hit.start not in inside and hit.end - 1 not in inside]


def _before_masking(new: list[Hit], masked: Masked, hits: list[Hit]) -> list[Hit]:
    """Hits in masked text, moved to their places in the original."""
    ends = [secret.span[1] for secret in masked.secrets]

    def place(offset: int) -> int:
        passed = bisect_right(ends, offset)
        return offset + hits[passed - 1].end - ends[passed - 1] if passed else offset

    return [hit._replace(start=place(hit.start), end=place(hit.end)) for hit in new]


def _render(text: str, hits: list[Hit]) -> Masked:
    taken = set(PLACEHOLDER.findall(text))
    free = (name for number in count(1) if (name := f"[SECRET-{number}]") not in taken)
    placeholders: dict[str, str] = {}
    parts: list[str] = []
    spans: list[Span] = []
    done = length = 0
    for hit in hits:
        value = text[hit.start : hit.end]
        if value not in placeholders:
            placeholders[value] = next(free)
        parts += text[done : hit.start], placeholders[value]
        start = length + hit.start - done
        done, length = hit.end, start + len(placeholders[value])
        spans.append((start, length))
    result = "".join(parts) + text[done:]
    names: dict[str, str] = {}
    strong = {text[hit.start : hit.end] for hit in hits if hit.evidence > Evidence.DOUBTFUL}
    secrets = []
    for hit, span in zip(hits, spans, strict=True):
        value = text[hit.start : hit.end]
        if value not in names:
            names[value] = env_name(result, span, hit.kind)
        evidence = value in strong, hit.evidence == Evidence.COPY
        secrets.append(Secret(placeholders[value], value, hit.kind, hit.personal, span, names[value], *evidence))
    return Masked(result, tuple(secrets))
