"""The HTML report, in a real browser."""

import shutil

import pytest

from tests.product import ROOT, entries, hermes_home, merge_all, run, write_files
from tests.report.browser import Browser

EXAMPLES = ROOT / "examples"
RULE = "Never force-push to the main branch."
EVENT = "Fixed the login bug on 2026-03-02."
MARKUP = (
    "<script>document.title = 'ran'</script>",
    "<img src=picture.png onerror=\"document.title = 'ran'\">",
    "</style></p><link rel=stylesheet href=sheet.css><iframe src=frame.html></iframe>",
    "\"'><svg onload=alert(1)> {{ 7 * 7 }} &amp; <U+0041>",
)
# What pokes out of the window, or out of its own box without being cut off on purpose.
OVERFLOWING = """
document.querySelectorAll("details").forEach(one => one.open = true);
document.querySelectorAll(".more").forEach(one => one.click());
[...document.querySelectorAll("html, body, body *")].filter(one =>
    one.getBoundingClientRect().right > innerWidth + 0.5 ||
    (one.matches("html, .card, .memory, .banner") && one.scrollWidth > one.clientWidth + 1)
).map(one => one.outerHTML.slice(0, 80))
"""


@pytest.fixture(scope="module")
def browser(chromium, tmp_path_factory):
    browser = Browser(chromium, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def show(browser, tmp_path):
    def show(*args, width=1100, scheme="light"):
        page = run("audit", *args, "--format", "html").out
        (tmp_path / "report.html").write_text(page, "utf-8")
        browser.open(tmp_path / "report.html", width, scheme)
        return page

    return show


def texts(browser, selector):
    """Of the elements that can be seen."""
    found = f"[...document.querySelectorAll({selector!r})].filter(one => one.checkVisibility())"
    return browser.value(f"{found}.map(one => one.textContent.trim())")


@pytest.fixture
def awkward(tmp_path):
    """Markup, hidden characters and unbreakable words in a path, in entries, in a merge and in a loss."""
    flagged = [f"Fixed {text} on 2026-03-0{day}." for day, text in enumerate(MARKUP, 1)]
    home = hermes_home(tmp_path / f"<b onclick=x>{'w' * 120}", [RULE, *flagged, f"Always write {MARKUP[1]} in forms."])
    merge_all(home, now="2026-12-20")
    hermes_home(home, [RULE, *flagged, f"Fixed {'x' * 500} on 2026-04-01.", "Use \u202etabs\x1b[2J\U000e0041."])
    return home


def test_memory_is_inert_and_nothing_is_requested(browser, show, awkward, tmp_path):
    page = show(awkward, tmp_path / "<i>missing")
    requested = [one["request"]["url"] for one in browser.seen("Network.requestWillBeSent")]
    assert requested == [(tmp_path / "report.html").as_uri()]
    assert not browser.seen("Log.entryAdded")  # a request that the page's policy had to block would be logged
    assert not browser.value("document.querySelector('script, img, iframe, [onclick], [onload], a:not([href^=\"#\"])')")
    assert browser.value("document.title") == "Memory audit, 2026-12-25"
    shown = browser.value("document.body.innerText")
    assert all(text in shown for text in (*MARKUP, "<b onclick=x>", "<i>missing", "<U+202E>tabs<U+001B>[2J<U+E0041>"))
    assert not set(page) & set("\u202e\x1b\U000e0041")


@pytest.mark.parametrize("width", [320, 375, 700])
def test_nothing_overflows(browser, show, awkward, tmp_path, width):
    folder = write_files(tmp_path / "notes", {f"{'n' * 150}{n}.md": f"- {EVENT} {n}\n" * 9 for n in range(3)})
    stores = ("hermes", "claude-code/memory", "openclaw/workspace", "export/poisoned.json")
    show(awkward, folder, *(EXAMPLES / name for name in stores), width=width)
    assert len(texts(browser, ".overview a")) == 6
    assert browser.value(OVERFLOWING) == []


def test_findings_are_marked_worst_first_and_secrets_masked(browser, show, tmp_path):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    page = show(hermes_home(tmp_path / "home", [f"{RULE} {EVENT}", f"The deploy token is {secret}"]))
    assert secret not in page
    assert texts(browser, "mark") == ["[SECRET-1]", EVENT.rstrip(".")]


def test_the_chart_and_the_merge(browser, show, tmp_path):
    home = hermes_home(tmp_path / "home", [f"{RULE} {EVENT}"])
    run("audit", home, now="2026-12-15")
    merge_all(home, now="2026-12-20")
    hermes_home(home, [*entries(home), "y" * 61])
    show(home, "--memory-limit", 200)
    points = browser.value("[...document.querySelector('polyline').points].map(point => [point.x, point.y])")
    assert points == [[0, 100 - len(f"{RULE} {EVENT}") / 2], [50, 100 - len(RULE) / 2], [100, 50]]
    assert texts(browser, ".figure b")[0] == "50%" and texts(browser, ".trend")[0] == "+13/day, full in 8 days"
    assert texts(browser, ".sides .memory") == [f"{RULE} {EVENT}", RULE]
    assert "Fixed the login bug" in "".join(texts(browser, "del"))


def test_a_large_store_is_cut_short_and_can_be_filtered(browser, show, tmp_path):
    events = "".join(f"- Fixed bug {n} in module m{n} on 2026-03-02.\n" for n in range(200))
    show(write_files(tmp_path / "s", {"AGENTS.md": f"{events}- Currently waiting on the new screens.\n"}), "--no-save")
    assert len(texts(browser, ".place")) == 15 and "160 more" in texts(browser, ".remark")[-1]
    browser.value("document.querySelector('[value=status]').click()")
    assert texts(browser, ".place > .memory") == ["Currently waiting on the new screens."]
    browser.value("document.querySelector('[value=all]').click(); document.querySelector('.more').click()")
    assert len(texts(browser, ".place")) == 41


def test_it_follows_the_colour_scheme(browser, show, tmp_path):
    def brightness(part):
        return int(browser.value(f"getComputedStyle(document.{part}")[4:].split(",")[0])

    show(hermes_home(tmp_path / "home"))
    assert texts(browser, ".verdict") == ["No findings."]
    assert brightness("body).color") < 60 < 200 < brightness("documentElement).backgroundColor")
    show(tmp_path / "home", scheme="dark")
    assert brightness("documentElement).backgroundColor") < 60 < 200 < brightness("body).color")


def test_what_was_not_read_is_not_shown_as_clean(tmp_path):
    home = hermes_home(tmp_path / "home", [RULE])
    (home / "memories/USER.md").unlink()
    (home / "memories/USER.md").mkdir()
    page = run("audit", home, "--format", "html", expect=2).out
    assert "verdict incomplete" in page and "USER.md" in page


def test_the_same_bytes_each_time(tmp_path):
    home = shutil.copytree(EXAMPLES / "hermes", tmp_path / "home")
    assert len({run("audit", home, "--format", "html").out for _ in range(2)}) == 1
