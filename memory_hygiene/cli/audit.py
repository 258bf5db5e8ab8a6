"""The `audit` command."""

import os
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memory_hygiene.cli import console, options
from memory_hygiene.errors import UsageError

if TYPE_CHECKING:
    from memory_hygiene.analysis.result import Audit
    from memory_hygiene.context import Run


class Format(StrEnum):
    text = "text"
    flags = "flags"
    markdown = "markdown"
    json = "json"
    sarif = "sarif"
    html = "html"


class FailOn(StrEnum):
    error = "error"
    warning = "warning"
    never = "never"


def _in_terminal(result: "Audit", everything: bool, paths: list[str], run: "Run") -> str:
    from memory_hygiene.context import quoted
    from memory_hygiene.report import summary, terminal

    if everything or any(store.remote for store in result.stores):
        return terminal.render_audit(result, console.screen(), everything)
    named = [store.study.store.path for store in result.stores if store.study.host] if paths else []
    return summary.render_audit(result, console.screen(), "".join(f" {quoted(one)}" for one in named) + run.options)


def _render(result: "Audit", form: Format, new_only: bool) -> str:
    if new_only and not result.problems and not any(store.news for store in result.stores):
        return ""
    name = {Format.text: "digest", Format.json: "json_report"}.get(form, form.value)
    return str(import_module(f"memory_hygiene.report.{name}").render_audit(result))


def audit(
    paths: options.PathsArgument = None,
    form: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.text,
    everything: Annotated[bool, typer.Option("--all", "--notes", help="Show every finding, notes too.")] = False,
    no_save: Annotated[bool, typer.Option("--no-save", help="Write no report, history or ledger.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Count notes as warnings.")] = False,
    fail_on: Annotated[
        FailOn | None, typer.Option(help="Exit 1 from this severity. Default: error; warning for a remote store.")
    ] = None,
    new_only: Annotated[bool, typer.Option("--new-only", help="Print a short digest of news, or nothing.")] = False,
    inbox: Annotated[bool, typer.Option("--inbox", help="As --new-only, with decisions that quote memory.")] = False,
    memory_limit: options.MemoryLimitOption = None,
    user_limit: options.UserLimitOption = None,
    max_entries: options.MaxEntriesOption = None,
    max_entry_chars: options.MaxEntryCharsOption = None,
    report_dir: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the dated report here.")] = None,
    user_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take this PATH for the user file, whatever its name.")
    ] = None,
    price_per_mtok: Annotated[
        float | None, typer.Option(metavar="USD", help="The price of a million input tokens. Default: 3.")
    ] = None,
    calls_per_day: Annotated[int | None, typer.Option(metavar="N", help="Also give the cost of a month.")] = None,
    judge: options.JudgeOption = None,
    judge_url: options.JudgeUrlOption = None,
    host: options.HostOption = None,
    config: options.ConfigOption = None,
    state_dir: options.StateOption = None,
    now: options.NowOption = None,
) -> None:
    """Flag what is too big, stale, repeated or unsafe. It changes no memory.

    PATH is a Hermes home, a Claude Code memory folder, an OpenClaw workspace, a Markdown file or folder, a JSON
    export, or anthropic:[STORE_ID].

    \b
    Examples:
      memory-hygiene audit
      memory-hygiene audit ~/.hermes --format html > report.html
      memory-hygiene audit AGENTS.md --no-save --fail-on warning
    """
    from memory_hygiene.cli.start import start
    from memory_hygiene.night.audit import audit_stores

    if inbox and (no_save or form is not Format.text):
        raise UsageError("--inbox is a text that `answer` must remember", "Leave out --no-save and --format.")
    new_only = new_only or inbox
    run = start(
        config, state_dir, now, judge, judge_url, host=host, memory_limit=memory_limit, user_limit=user_limit,
        max_entries=max_entries, max_entry_chars=max_entry_chars, report_dir=report_dir and str(report_dir),
        price_per_mtok=price_per_mtok, calls_per_day=calls_per_day, user_file=user_file and os.path.realpath(user_file),
    )  # fmt: skip
    result = audit_stores(run, paths or [], not no_save, new_only, strict)
    digest = new_only and form is Format.text  # it names the problems itself
    if inbox:
        from memory_hygiene.merge.inbox import nightly_inbox

        console.write(nightly_inbox(run, result))
    elif form is Format.text and not new_only:
        console.write(_in_terminal(result, everything, paths or [], run) if result.stores else "")
    elif result.stores or digest:
        console.write(_render(result, form, new_only))
    for problem in () if digest else result.problems:
        console.complain(problem)
    raise typer.Exit(result.exit_status(fail_on))
