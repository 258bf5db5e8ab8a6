"""Compares the stores of one run, once, and gives each its part of the result."""

from contextlib import suppress
from pathlib import Path

from memory_hygiene.analysis.across import Peer, find_disagreements, find_shared_rules
from memory_hygiene.analysis.build import read_store
from memory_hygiene.analysis.study import Study
from memory_hygiene.context import StoreContext
from memory_hygiene.errors import HygieneError
from memory_hygiene.report.words import short_path
from memory_hygiene.stores.base import EditableHost


def _peer(context: StoreContext) -> Peer:
    def read() -> Study | None:
        with suppress(HygieneError, OSError):
            store, ledger = context.load(), context.ledger()
            return read_store(context.host, store, context.settings, context.run.today, ledger, context.memo)
        return None

    path, host = Path(context.path), context.host
    if host.has_memory(path):
        documents = host.in_prompt(path, context.settings)
    else:
        documents = [one for one in context.load().documents if one.loaded]
    return Peer(short_path(context.path), host.name, host.is_project(path), documents, read)


def compare_stores(context: StoreContext) -> str | None:
    """The first store to ask does it for all, with its own judge. Returns what that left undone."""
    company = context.company
    if not company or company.peers is not None:
        return None
    company.peers = {}
    for other in company.contexts:
        with suppress(HygieneError, OSError):  # its own audit says what is wrong
            if isinstance(other.host, EditableHost):
                company.peers[other.path] = _peer(other)
    peers = list(company.peers.values())
    find_disagreements(peers)
    find_shared_rules(peers)
    if not context.judge:
        return None
    from memory_hygiene.analysis.across_judged import ask_disagreements

    return ask_disagreements(context.judge, peers)


def add_comparison(context: StoreContext, study: Study) -> None:
    """An entry may have changed since the stores were compared."""
    if context.company and (peer := (context.company.peers or {}).get(context.path)):
        study.disagreements = [one for one in peer.disagreements if one.item_id in study.by_id]
        study.shared_rules = [one for one in peer.shared_rules if one.item_id in study.by_id]
