"""The findings and plans that the Python API gives out and takes back.

Their fields, defaults and order are a contract. The types of the same names in model.py are free to change.
"""

from dataclasses import dataclass, fields
from datetime import date
from typing import Any, TypeVar

from memory_hygiene import model
from memory_hygiene.model import (
    Action,
    DestinationKind,
    HostName,
    Questions,
    Ref,
    Rejected,
    Risk,
    Sameness,
    Severity,
    Span,
)

T = TypeVar("T")
_ALL_YES = Questions(True, True, True)


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    file: str
    message: str
    entry: int | None = None
    line: int | None = None
    spans: tuple[Span, ...] = ()
    related: tuple[Ref, ...] = ()
    excerpt: str = ""
    new: bool = True
    subject: str = ""

    @property
    def group(self) -> str:
        return model.GROUP_OF[self.rule]


@dataclass(frozen=True, slots=True)
class Destination:
    kind: DestinationKind
    path: str
    text: str


@dataclass(frozen=True, slots=True)
class Proposal:
    id: str
    action: Action
    recommended: bool
    category: str
    file: str
    entry: int | None
    entry_hash: str
    before: str
    after: str | None
    reason: str
    destinations: tuple[Destination, ...] = ()
    char_delta: int = 0
    token_delta: int = 0
    risk: Risk = "low"
    questions: Questions = _ALL_YES
    retrieval_test: str = ""
    depends_on: tuple[str, ...] = ()
    last_entry: int | None = None
    rules: tuple[str, ...] = ()
    twin: Ref | None = None
    twin_hash: str | None = None
    author: str = "rules"
    verdict: Sameness | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    store: str
    host: HostName | None
    date: date
    proposals: tuple[Proposal, ...]
    basis: str = ""
    remarks: tuple[str, ...] = ()
    exact_tokens: bool = False
    rejected: tuple[Rejected, ...] = ()


def _copy(source: object, target: type[T], public: type, **changes: Any) -> T:
    """Only the fields of the `public` type cross, in either direction."""
    return target(**{one.name: getattr(source, one.name) for one in fields(public)} | changes)


def public_finding(finding: model.Finding) -> Finding:
    return _copy(finding, Finding, Finding)


def public_proposal(proposal: model.Proposal) -> Proposal:
    destinations = tuple(_copy(one, Destination, Destination) for one in proposal.destinations)
    return _copy(proposal, Proposal, Proposal, category=str(proposal.category), destinations=destinations)


def public_plan(plan: model.Plan) -> Plan:
    return _copy(plan, Plan, Plan, proposals=tuple(map(public_proposal, plan.proposals)))


def internal_proposal(proposal: Proposal) -> model.Proposal:
    destinations = tuple(_copy(one, model.Destination, Destination) for one in proposal.destinations)
    return _copy(
        proposal, model.Proposal, Proposal, category=model.Category(proposal.category), destinations=destinations
    )


def internal_plan(plan: Plan) -> model.Plan:
    return _copy(plan, model.Plan, Plan, proposals=tuple(map(internal_proposal, plan.proposals)))
