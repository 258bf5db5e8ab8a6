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
from memory_hygiene.hosts import is_remote
from memory_hygiene.model import GROUP_OF, Finding, Ref, Store
from memory_hygiene.rules import rule_named
from memory_hygiene.text.inert import one_line, to_json

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
SOURCE_ROOT = "%SRCROOT%"
_FINGERPRINTS = ("primaryLocationLineHash", "memoryEntry/v1")  # GitHub reads only the first
_RULES = {rule: index for index, rule in enumerate(GROUP_OF)}
# GitHub calls 7.0 and over high, 4.0 and over medium, and the rest low.
_SECURITY_SEVERITY = {
    "secret": "8.5", "injection": "8.0", "hidden-text": "7.5", "judged-malicious": "7.0",
    "steering": "6.0", "judged-sensitive": "5.0", "personal-data": "4.0",
}  # fmt: skip
Json = dict[str, Any]


def _message(text: str) -> Json:
    """Even in plain text, SARIF reads brackets as a link and braces as a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[][\\]", r"\\\g<0>", one_line(text)))}


def _rule(name: str) -> Json:
    paragraphs = [" ".join(paragraph.split()) for paragraph in rule_named(name).__doc__.split("\n\n")]
    properties: Json = {"tags": [GROUP_OF[name]]}
    if GROUP_OF[name] in ("trust", "sensitive"):
        properties = {"tags": [GROUP_OF[name], "security"], "security-severity": _SECURITY_SEVERITY.get(name, "3.0")}
    return {
        "id": name,
        "shortDescription": _message(paragraphs[0]),
        "fullDescription": _message(" ".join(paragraphs)),
        "help": _message(f"{' '.join(paragraphs)} `{APP} explain {name}` gives examples."),
        "properties": properties,
    }


def _source_root() -> Path:
    """The repository that the audit runs in, else the working folder."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if os.path.exists(folder / ".git")), here)


class _Places:
    """GitHub takes any relative address for a file of the repository, so every other file gets an absolute one."""

    def __init__(self, store: Store, source_root: Path) -> None:
        self._store, self._source_root = store, source_root
        self._paths = {document.name: document.path for document in store.documents}

    def artifact(self, file: str) -> Json:
        if is_remote(self._store.path):
            return {"uri": quote(f"{self._store.path}/{file.lstrip('/')}", safe="/:")}
        path = self._paths.get(file) or (self._store.root / file if self._store.root else Path(self._store.path))
        path = Path(os.path.normpath(path))
        if not path.is_relative_to(self._source_root):
            return {"uri": path.as_uri()}
        return {"uri": quote(os.fsencode(path.relative_to(self._source_root))), "uriBaseId": SOURCE_ROOT}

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
            "partialFingerprints": dict.fromkeys(_FINGERPRINTS, f"{key}:{seen[key]}"),
        }


def render_audit(audit: Audit) -> str:
    root = _source_root()
    results = [result for store in audit.stores for result in _results(store, _Places(store.study.store, root))]
    notices = [{"level": "error", "message": _message(problem)} for problem in audit.problems]
    run = {
        "tool": {"driver": {"name": APP, "version": __version__, "rules": [*map(_rule, _RULES)]}},
        "invocations": [{"executionSuccessful": not notices, "toolExecutionNotifications": notices}],
        "originalUriBaseIds": {SOURCE_ROOT: {"description": _message("The repository in which the audit ran.")}},
        "results": results,
    }
    return to_json({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"
