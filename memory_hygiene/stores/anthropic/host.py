"""Anthropic's memory stores as a host."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from memory_hygiene.model import Finding, HostName, Store
from memory_hygiene.stores.anthropic.scan import DESCRIPTION, load_stores
from memory_hygiene.stores.anthropic.versions import writers
from memory_hygiene.stores.base import RemoteHost

_UNSAFE = ("trust", "sensitive")
_VERSIONS_WARNING = "A deleted secret lives on in the memory's old versions until you redact them."


class AnthropicHost(RemoteHost):
    name: HostName = "anthropic"

    def fetch(self, name: str, progress: Callable[[str], None]) -> list[Store]:
        return load_stores(name, progress)

    def annotate(self, store: Store, findings: Sequence[Finding]) -> list[Finding]:
        names = writers(store, {one.file for one in findings if one.severity != "note" and one.group in _UNSAFE})
        return [one if one.severity == "note" else _annotated(one, names.get(one.file)) for one in findings]


def _annotated(finding: Finding, writer: str | None) -> Finding:
    words = [finding.message]
    if writer:
        words.append(f"Written by {writer}.")
    if finding.group == "sensitive" and finding.file != DESCRIPTION:
        words.append(_VERSIONS_WARNING)
    return replace(finding, message=" ".join(words))
