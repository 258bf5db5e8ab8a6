"""The audit as SARIF 2.1.0, for code scanning. It gives places and reasons, and no excerpt of memory."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from memory_hygiene import __version__
from memory_hygiene.analysis.hashing import digest
from memory_hygiene.analysis.result import Audit, StoreAudit
from memory_hygiene.config import APP
from memory_hygiene.model import GROUP_OF, Finding, Ref, Store
from memory_hygiene.rules import rule_named
from memory_hygiene.text.inert import one_line, to_json

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
SOURCE_ROOT = "%SRCROOT%"
_RULES = {rule: index for index, rule in enumerate(GROUP_OF)}
Json = dict[str, Any]


def _message(text: str) -> Json:
    """Even in plain text, SARIF reads brackets as a link and braces as a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[][\\]", r"\\\g<0>", one_line(text)))}


def _rule(name: str) -> Json:
    paragraphs = [" ".join(paragraph.split()) for paragraph in rule_named(name).__doc__.split("\n\n")]
    security = ["security"] * (GROUP_OF[name] in ("trust", "sensitive"))
    return {
        "id": name,
        "shortDescription": _message(paragraphs[0]),
        "fullDescription": _message(" ".join(paragraphs)),
        "help": _message(f"{' '.join(paragraphs)} `{APP} explain {name}` gives examples."),
        "properties": {"tags": [GROUP_OF[name], *security]},
    }


class _Places:
    """Names a store's files from the working folder if they lie in it, and else from the store."""

    def __init__(self, store: Store, number: int) -> None:
        self._store, self._here = store, Path.cwd()
        self._paths = {document.name: document.path for document in store.documents}
        self.base = f"STORE{number}"
        self.uses_base = False

    def artifact(self, file: str) -> Json:
        root = self._store.root or Path(self._store.path).parent
        path = self._paths.get(file) or (self._store.root and root / file)
        if path and path.is_relative_to(self._here):
            return {"uri": quote(os.fsencode(path.relative_to(self._here))), "uriBaseId": SOURCE_ROOT}
        self.uses_base = True
        name = os.path.relpath(path, root) if path else file.lstrip("/") or "."
        return {"uri": quote(os.fsencode(name)), "uriBaseId": self.base}

    def location(self, file: str, line: int | None) -> Json:
        return {"physicalLocation": {"artifactLocation": self.artifact(file), "region": {"startLine": line or 1}}}


def _identity(store: StoreAudit, finding: Finding) -> str:
    """It holds when entries are added above, and with or without a state folder."""
    return store.study.by_ref[Ref(finding.file, finding.entry)].id if finding.entry else finding.subject


def _results(store: StoreAudit, places: _Places) -> Iterator[Json]:
    seen: Counter[str] = Counter()
    for finding in store.findings:
        key = digest(finding.rule, places.artifact(finding.file)["uri"], _identity(store, finding))
        seen[key] += 1
        others = [store.study.by_ref[ref] for ref in finding.related]
        related = [
            {"id": number, **places.location(item.entry.file, item.entry.line), "message": _message(item.label)}
            for number, item in enumerate(others, 1)
        ]
        yield {
            "ruleId": finding.rule,
            "ruleIndex": _RULES[finding.rule],
            "level": finding.severity,
            "message": _message(finding.message),
            "locations": [places.location(finding.file, finding.line)],
            **({"relatedLocations": related} if related else {}),
            "partialFingerprints": {"memoryEntry/v1": f"{key}:{seen[key]}"},
        }


def render_audit(audit: Audit) -> str:
    results: list[Json] = []
    bases = {SOURCE_ROOT: "The folder in which the audit ran."}
    for number, store in enumerate(audit.stores, 1):
        places = _Places(store.study.store, number)
        results += _results(store, places)
        if places.uses_base:
            bases[places.base] = f"The {store.study.store.host} store {Path(store.study.store.path).name}."
    notices = [{"level": "error", "message": _message(problem)} for problem in audit.problems]
    run = {
        "tool": {"driver": {"name": APP, "version": __version__, "rules": [*map(_rule, _RULES)]}},
        "invocations": [{"executionSuccessful": not notices, "toolExecutionNotifications": notices}],
        "originalUriBaseIds": {name: {"description": _message(text)} for name, text in bases.items()},
        "results": results,
    }
    return to_json({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"
