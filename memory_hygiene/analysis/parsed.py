"""Keeps where the entries of a Markdown file lie, so that an unchanged file is not parsed again.

Only a file that equals its masked snapshot is kept, so none of this comes from a file with a secret.
"""

from collections.abc import Mapping

from memory_hygiene.model import Entry
from memory_hygiene.state.memo import Memo, memo_key
from memory_hygiene.stores.base import Host


def remember_entries(host: Host, snapshot: Mapping[str, str], memo: Memo) -> None:
    for name, text in snapshot.items() & host.parsed.keys():
        entries = host.parsed[name, text]
        rows = [(one.line, *one.span, one.headings, one.kind, one.context, one.kept_by_host) for one in entries]
        memo.put(memo_key("entries", host.name, name, text), rows)


def recall_entries(host: Host, snapshot: Mapping[str, str], memo: Memo) -> None:
    for name, text in snapshot.items() - host.parsed.keys():
        if rows := memo.get(key := memo_key("entries", host.name, name, text)):
            memo.forget(key)  # until tonight's snapshot shows that the file still has no secret
            host.parsed[name, text] = tuple(
                Entry(name, number, text[start:end], line, (start, end), tuple(above), kind, context, kept_by_host=kept)
                for number, (line, start, end, above, kind, context, kept) in enumerate(rows, 1)
            )
