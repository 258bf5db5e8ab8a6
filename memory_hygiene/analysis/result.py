"""What an audit found, as the reports receive it."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from memory_hygiene.analysis.cost import Cost
from memory_hygiene.analysis.study import Study
from memory_hygiene.model import Finding


@dataclass(slots=True)
class StoreAudit:
    study: Study
    findings: list[Finding]
    cost: Cost
    problems: list[str]  # what was not read or not judged
    remote: bool = False
    judged: bool = False
    resolved: int = 0  # warnings and errors that the last audit had, and this one has not
    news: list[Finding] = field(default_factory=list)  # what a digest says tonight
    report: Path | None = None

    @property
    def remarks(self) -> list[str]:
        return [*self.study.store.remarks, *self.study.surroundings.remarks]

    @property
    def unsafe(self) -> list[Finding]:
        return [one for one in self.findings if one.group in ("trust", "sensitive") and one.severity != "note"]

    @property
    def score(self) -> int | None:
        return None if self.problems else int(not self.unsafe)


@dataclass(slots=True)
class JudgeUse:
    name: str
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(slots=True)
class Audit:
    date: date
    tokenizer: str
    exact: bool
    stores: list[StoreAudit] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # stores that could not be audited, and state not saved
    judge: JudgeUse | None = None

    @property
    def problems(self) -> list[str]:
        return [*self.failures, *(problem for store in self.stores for problem in store.problems)]

    def exit_status(self, fail_on: str | None = None) -> int:
        """`fail_on` is error, warning or never. None is error, but warning for a remote store."""
        if self.problems:
            return 2
        for store in self.stores:
            level = fail_on or ("warning" if store.remote else "error")
            failing = {"error": ("error",), "warning": ("error", "warning"), "never": ()}[level]
            if any(finding.severity in failing for finding in store.findings):
                return 1
        return 0
