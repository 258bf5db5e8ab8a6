"""An entry holds a password, key or token. Error, or a warning where it only may be one.

It is sent to the model's provider on every call. The merge moves the value to `.env` and leaves its name; you change
it at its service. A value is reported once, and its other places are notes. Copies in Hermes's backups and fact store
are reported too, since they outlive the entry.
"""

from collections.abc import Container, Iterable, Iterator
from functools import cache

from memory_hygiene.analysis.gate import Gap
from memory_hygiene.analysis.item import Item
from memory_hygiene.analysis.secret_places import Place, places_by_value
from memory_hygiene.analysis.study import Study
from memory_hygiene.detect.secrets.masking import Secret, described
from memory_hygiene.model import Finding, Ref, Severity
from memory_hygiene.rules.support import hermes

_COPIES = {"backup": "Delete this backup.", "fact-store": "Have the agent remove this fact."}

FLAGGED = (
    hermes("The router password is " + "plum-Tiger-42" + ".", shown="“The router password is …”, with the password"),
)
QUIET = (hermes("The router password is in the team vault."),)


def check(study: Study) -> Iterator[Finding]:
    places = places_by_value(study)
    related = {value: _other_entries(found) for value, found in places.items()}
    for item in study.items:
        yield from _in_entry(item, places, related)
    for gap in study.gaps:
        yield from _in_gap(gap, places)
    yield from _beside_entries(study, places)


def _severity(holder: Item | Gap, secret: Secret, places: dict[str, list[Place]]) -> Severity:
    if places[secret.value][0].holder is not holder:
        return "note"
    return "error" if secret.strong else "warning"


def _other_entries(places: list[Place]) -> list[Ref]:
    return [holder.ref for holder, _ in places if isinstance(holder, Item) and holder is not places[0].holder]


def _message(severity: Severity, secrets: Iterable[Secret]) -> str:
    what = described(secrets)
    if severity == "error":
        return f"Holds {what}, which the model's provider can read. Take it out of memory, and get a new one."
    if severity == "warning":
        return f"May hold {what}. If it does, take it out of memory, and get a new one."
    return f"Holds another copy of {what} that is reported elsewhere."


def _in_entry(item: Item, places: dict[str, list[Place]], related: dict[str, list[Ref]]) -> Iterator[Finding]:
    groups: dict[Severity, list[Secret]] = {}
    for secret in item.masked.secrets:
        if not secret.personal:
            groups.setdefault(_severity(item, secret, places), []).append(secret)
    for severity, secrets in groups.items():
        values = dict.fromkeys(secret.value for secret in secrets)
        if severity == "note":
            others = [best.ref for value in values if isinstance(best := places[value][0].holder, Item)]
        else:
            others = [ref for value in values for ref in related[value]]
        yield item.finding(
            "secret",
            severity,
            _message(severity, secrets),
            spans=tuple(secret.span for secret in secrets),
            related=tuple(dict.fromkeys(others)),
            subject="" if severity == "error" else severity,
        )


def _in_gap(gap: Gap, places: dict[str, list[Place]]) -> Iterator[Finding]:
    for secret in {one.value: one for one in gap.masked.secrets if not one.personal}.values():
        severity = _severity(gap, secret, places)
        message = f"{_message(severity, [secret])} It stands outside any entry, so remove it by hand."
        yield Finding("secret", severity, gap.file, message, line=gap.line_of(secret.span[0]), subject=secret.kind)


def _beside_entries(study: Study, reported: Container[str]) -> Iterator[Finding]:
    """In an export's ids and sources, and in the host's own copies of memory."""

    @cache
    def severity_of(text: str) -> Severity | None:
        secrets = [secret for secret in study.masker(text).secrets if not secret.personal]
        if new := [secret for secret in secrets if secret.value not in reported]:
            return "error" if any(secret.strong for secret in new) else "warning"
        return "note" if secrets else None

    for item in study.items:
        for field, text in (("id", item.entry.key), ("source", item.entry.source)):
            if text and (severity := severity_of(text)):
                message = f"Its {field} holds a password or key. Change the {field}, and get a new password or key."
                yield item.finding("secret", severity, message, subject=field)
    for passage in study.surroundings.passages:
        if passage.kind in _COPIES and (severity := severity_of(passage.text)):
            yield Finding("secret", severity, passage.name, f"Still holds a password or key. {_COPIES[passage.kind]}")
