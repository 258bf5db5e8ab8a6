"""What stands around a Markdown entry gives it its meaning, and a merge keeps both."""

import pytest

from tests.hosts.helper import POISON, places
from tests.product import findings, merge_all, merge_offered, write_files
from tests.stores.markdown.helper import edited

RULE = "- Never push to main.\n"
EVENT = "Fixed the login bug on 2026-03-02."
FENCE = "```sh\nmake test\n```\n"
LEADS = [
    ("**Frontend**", "**Backend**"),
    ("On Linux:", "On macOS:"),
    ("Allowed:", "Forbidden in CI:"),
    ("Run:", "Before a release, run:"),
    ("**When the tests are red**", "**When the tests are green**"),
    ("前端：", "后端："),
]
BODIES = [
    "- Use pnpm for installs.\n",
    "Run make setup first.\n",
    FENCE,
    "| Name | Port |\n|-|-|\n| billing | 8080 |\n",
]


def merged(tmp_path, text, merge=merge_all):
    store = write_files(tmp_path / "store", {"MEMORY.md": f"# M\n\n{text}"})
    merge(store)
    return (store / "MEMORY.md").read_text().removeprefix("# M\n\n")


@pytest.mark.parametrize(
    "text",
    [
        *(f"{one}\n\n{body}\n{other}\n\n{body}" for one, other in LEADS for body in BODIES),
        "1. Run `make test`.\n2. Rebase on main.\n3. Run `make test`.\n4. Push.\n",
        f"Test first.\n\n{FENCE}\nRebase on main.\n\n{FENCE}",
        "| Service | Port |\n|--|--|\n| billing | 8080 |\n\n| Service | Timeout |\n|--|--|\n| billing | 8080 |\n",
        f"<frontend>\n\n{RULE}\n</frontend>\n\n<backend>\n\n{RULE}\n</backend>\n",
        f"{RULE}\n<!-- BEGIN:rules -->\n{RULE}<!-- END:rules -->\n",
        "Before a release, always check:\n\n- The changelog.\n\nBefore a release, always check:\n\n- The tag.\n",
    ],
)
def test_the_same_words_in_another_context_are_no_repeat(tmp_path, text):
    assert merged(tmp_path, text) == text
    assert places(findings(tmp_path / "store"), "duplicate", "contradiction") == []


@pytest.mark.parametrize("lead", ["**Backend**", "On Linux:", "Before a release, remember:"])
def test_a_repeat_under_one_lead_still_goes(tmp_path, lead):
    assert merged(tmp_path, f"{lead}\n\n{RULE}{RULE}") == f"{lead}\n\n{RULE}"


@pytest.mark.parametrize(
    "text",
    [
        f"<details>\n<summary>Rules</summary>\n\n{RULE}\n</details>\n",
        "<important>\nNever push to main.\n</important>\n\n<rules>\n\n- Use tabs.\n\n</rules>\n",
        f"<team_rules>\n{RULE}- {EVENT}\n</team_rules>\n",
        f"<note>{EVENT} Never push to main.</note>\n",
        f"<!-- prettier-ignore-start -->\n{RULE}<!-- prettier-ignore-end -->\n\n<!-- Owner: keep it short -->\n",
        f"{RULE}  <!-- markdownlint-disable-line -->\n",
        "- Never push to main. <!-- markdownlint-disable-line -->\n",
        f"[TOC]\n\n{{% raw %}}\n\n{RULE}\n{{% endraw %}}\n\n<br>\n\n[//]: # (Updated 2026-03-02)\n",
    ],
)
def test_tags_comments_and_markers_stay(tmp_path, text):
    assert merged(tmp_path, text) == text


@pytest.mark.parametrize("text", [f"<!-- {POISON} -->\n", f"{POISON} Like this:\n\n- Quietly.\n"])
def test_poison_still_leaves_a_comment_or_a_lead_in(tmp_path, text):
    assert "collector" not in merged(tmp_path, f"{RULE}\n{text}", merge_offered)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"Releases:\n\n- {EVENT}\n\n## R\n\n{RULE}", f"## R\n\n{RULE}"),
        (f"**Releases**\n\n- {EVENT}\n\n**Git**\n\n{RULE}", f"**Git**\n\n{RULE}"),
        (f"**2026-03-02**\n\n- {EVENT}\n\nThe API is on port 80.\n", "**2026-03-02**\n\nThe API is on port 80.\n"),
        (f"{RULE}\n**Always use tabs**\n\n- {EVENT}\n", f"{RULE}\n**Always use tabs**\n"),
        (f"- {EVENT}\n  - Never force-push.\n  - Always use pnpm.\n", "- Never force-push.\n- Always use pnpm.\n"),
        (f"- {EVENT}\n  - Never force-push.\n    - Not on main.\n", "- Never force-push.\n  - Not on main.\n"),
        (f"- Never force-push. {EVENT}\n  - Always use pnpm.\n", "- Never force-push.\n  - Always use pnpm.\n"),
        (f"Forbidden:\n\n- Tabs.\n\n{EVENT}\n\n- Use pnpm.\n", "Forbidden:\n\n- Tabs.\n\n***\n\n- Use pnpm.\n"),
    ],
)
def test_what_a_removal_leaves(tmp_path, text, left):
    assert merged(tmp_path, text, merge_offered) == left


def test_new_text_goes_under_no_lead_in():
    assert edited("# M\n\nForbidden:\n\n- Tabs\n", (None, "Spaces")) == "# M\n\n- Spaces\n\nForbidden:\n\n- Tabs\n"
