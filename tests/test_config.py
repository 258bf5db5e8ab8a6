import pytest

from tests.product import findings, flagged, hermes_home, make_plan, run

EVENT = "Repaired the wiki of the new server on 2026-03-02."


@pytest.fixture
def home(tmp_path):
    return hermes_home(tmp_path / "home", ["Use tabs.", EVENT], ["Prefers tea."])


@pytest.fixture
def settings(tmp_path):
    def write(text):
        (tmp_path / "settings.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return "--config", tmp_path / "settings.toml"

    return write


def limit(*args):
    return run("audit", *args, "--format", "json", expect=(0, 1)).json["stores"][0]["files"][0]["limit"]


def test_a_limit_comes_from_the_flag_then_the_store_then_the_settings_then_the_host(home, settings):
    assert limit(home) == 2200
    (home / "config.yaml").write_text("memory:\n  memory_char_limit: 3000\n")
    assert limit(home) == 3000
    assert limit(home, *settings("memory_limit = 4000")) == 4000
    own = settings('memory_limit = 4000\n[[stores]]\npath = "home/memories"\nmemory_limit = 5000')
    assert limit(home, *own) == 5000
    assert limit(home, *own, "--memory-limit", 6000) == 6000


def test_settings_are_found_by_variable_by_platform_and_before_the_command(home, settings, user_home, monkeypatch):
    from platformdirs import user_config_path

    assert run(*settings("memory_limit = 41"), "audit", home, "--format", "flags").out.startswith("[MEM] 62/41 ")
    usual = user_config_path("memory-hygiene")
    assert usual.is_relative_to(user_home)
    usual.mkdir(parents=True)
    (usual / "config.toml").write_text("memory_limit = 42")
    assert limit(home) == 42
    monkeypatch.setenv("MEMORY_HYGIENE_CONFIG", str(settings("memory_limit = 43")[1]))
    assert limit(home) == 43


def test_without_a_path_the_configured_stores_are_audited(home, settings, user_home):
    hermes_home(user_home / ".hermes", ["Use spaces."])
    stores = run("audit", *settings('[[stores]]\npath = "home"'), "--format", "json", expect=0).json["stores"]
    assert [store["path"] for store in stores] == [str(home)]


def test_a_rule_can_be_raised_lowered_or_switched_off(home, settings):
    assert "date-stamp" in flagged(home)
    run("audit", home, *settings('[severity]\ndate-stamp = "error"'), expect=1)
    assert "date-stamp" not in flagged(home, *settings('[severity]\ndate-stamp = "note"'))
    assert all(one["rule"] != "date-stamp" for one in findings(home, *settings('[severity]\ndate-stamp = "off"')))


def test_extra_history_words_are_hits(tmp_path, settings):
    home = hermes_home(tmp_path / "home", ["The old relay is mothballed."])
    assert "history-word" not in {one["rule"] for one in findings(home)}
    assert "history-word" in {one["rule"] for one in findings(home, *settings('history_words = ["mothballed"]'))}


def test_a_destination_folder_may_lie_outside_the_store(home, settings, tmp_path):
    config = settings(f'[destinations]\npostmortems = "{tmp_path}/project/docs/postmortems"')
    run("apply", make_plan(home, *config)[0], "--yes", *config, expect=0)
    [note] = (tmp_path / "project/docs/postmortems").iterdir()
    assert note.name.startswith("2026-03-02-")
    assert EVENT in note.read_text()


@pytest.mark.parametrize("encode", [lambda t: t.encode("utf-8-sig"), lambda t: t.encode("utf-16"), str.encode])
def test_settings_saved_on_windows_are_read(home, settings, encode):
    assert limit(home, *settings(encode("# café\r\nmemory_limit = 77\r\n"))) == 77


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("memory_limt = 5", "Did you mean memory_limit?"),
        ("memory_limit = 0", "above 0"),
        ('memory_limit = "5"', "whole number"),
        ("memory_limit = true", "whole number"),
        ("target = 101", "percentage"),
        ("price_per_mtok = nan", "a number"),
        ('[severity]\ndate_stamp = "off"', "Did you mean date-stamp?"),
        ('[severity]\nsecret = "loud"', "error, warning, note or off"),
        ("severity = 1", "must be a table"),
        ("[[stores]]\ntarget = 5", "needs a path"),
        ("memory_limit = ", "not valid TOML"),
        ("a = " + "[" * 100_000, "not valid TOML"),
        (b"# caf\xe9", "not UTF-8 at byte 5"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_setting_is_one_line_and_exit_2(home, settings, text, said):
    result = run("audit", home, *settings(text), expect=2)
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert said in result.err
