"""What is left when ⟦marked⟧ text is cut, and how the cut text stands in a note."""

import re

import pytest

from memory_hygiene.lang.trim import cut, excerpt, label_of


def parsed(marked):
    found = enumerate(re.finditer("⟦.*?⟧", marked, re.S))
    return re.sub("[⟦⟧]", "", marked), [(one.start() - 2 * n, one.end() - 2 * n - 2) for n, one in found]


@pytest.mark.parametrize(
    ("marked", "left"),
    [
        ("Use uv. ⟦Fixed it today⟧. Never use pip.", "Use uv. Never use pip."),
        ("⟦**2026-05-11:⟧** Never push to main.", "Never push to main."),
        ("⟦_2026-04-01⟧:_ Never skip review.", "Never skip review."),
        ("⟦*Fixed it today⟧. Always use tabs.*", "Always use tabs."),
        ("**Never deploy on Fridays ⟦(added 2026-03-01)⟧.**", "**Never deploy on Fridays.**"),
        ("⟦[ ] Decided on 2026-05-11⟧: always run ruff.", "[ ] Always run ruff."),
        ("⟦[x] Fixed it today⟧.", ""),
        ("Use `*.py` and a_b_c. ⟦Fixed *.md today⟧.", "Use `*.py` and a_b_c."),
        ("[F](f.md) — ⟦shipped v2⟧.", "[F](f.md)"),
        ("Use uv; ⟦fixed it today⟧.", "Use uv."),
        ("⟦Fixed it today⟧, so always use uv.", "Always use uv."),
        ("⟦Fixed it⟧; `uv sync` first.", "`uv sync` first."),
        ("⟦Fixed it⟧. ~/bin is on the path.", "~/bin is on the path."),
        ("Node 22 ⟦(was 18)⟧, via fnm.", "Node 22, via fnm."),
        ("Node 22 (⟦was 18⟧; via fnm).", "Node 22 (via fnm)."),
        ("Node 22 (⟦was 18⟧; ⟦moved in May⟧).", "Node 22."),
        ("Dedupe ⟦(2026-05-09)⟧: ⟦63 dropped⟧. Six stay.", "Dedupe: Six stay."),
        ("Use uv. Status: ⟦done⟧.", "Use uv."),
        ("It died. - ⟦Then it ran⟧.", "It died."),
        ("端口 8080。⟦昨天修好了⟧。不要重启。", "端口 8080。不要重启。"),
        ("Hosts:\n- alpha\n- ⟦beta is down⟧\n- gamma", "Hosts:\n- alpha\n- gamma"),
        ("Use uv.\nOpen:\n- ⟦one⟧\n- ⟦two⟧", "Use uv."),
        ("**⟦Notes⟧:**", ""),
        ("⟦All of it⟧.", ""),
        ("Nothing marked,  nothing mended ;", "Nothing marked,  nothing mended ;"),
    ],
)
def test_what_is_left_is_mended(marked, left):
    assert cut(*parsed(marked)) == left


@pytest.mark.parametrize(
    ("marked", "note"),
    [
        ("Never deploy on Fridays. ⟦Moved the table today⟧.", "Moved the table today."),
        ("Mailer: Postfix. ⟦Queue flushed⟧.", "Mailer: Queue flushed."),
        ("Photo library ⟦(1,203 files)⟧ on the NAS.", "Photo library — 1,203 files."),
        ("[Tiles](tiles.md) — ⟦shipped in May⟧", "Tiles: shipped in May."),
        ("People:\n  - Bryn\n    - ⟦away until May⟧", "People: Bryn — away until May."),
        ("服务在本机\n⟦昨天修好了⟧", "昨天修好了。"),
        ("⟦Fixed it⟧.", "Fixed it."),
    ],
)
def test_a_note_says_what_it_is_about_and_copies_no_other_sentence(marked, note):
    assert excerpt(*parsed(marked)) == note


@pytest.mark.parametrize(
    ("text", "label"), [("**Mailer** (old): Postfix", "Mailer"), ("See https://example.com", ""), ("At 9:30 daily", "")]
)
def test_a_label_is_the_few_words_before_a_colon(text, label):
    assert label_of(text) == label
