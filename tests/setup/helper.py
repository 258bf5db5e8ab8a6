"""The commands under test without the rest of the command line, so that errors arrive as exceptions."""

import typer
from typer.testing import CliRunner

from memory_hygiene.cli import schedule, setup

app = typer.Typer()
app.add_typer(schedule.app, name="schedule")
app.command()(setup.setup)


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def make_home(path):
    (path / "memories").mkdir(parents=True)
    (path / "memories" / "MEMORY.md").write_text("Deploys go through staging.\n§\nThe printer is on floor two.")
    return path
