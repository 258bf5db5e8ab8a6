"""Writes docs/rules.md from the rules' own manuals and examples. A test fails while it is out of date."""

from pathlib import Path

from memory_hygiene.report.manual import render_page

(Path(__file__).parent.parent / "docs/rules.md").write_text(render_page(), "utf-8")
