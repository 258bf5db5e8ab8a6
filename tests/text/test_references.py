"""The skills, cron jobs and paths that a text names."""

import pytest

from memory_hygiene.text.references import references


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Config is in ~/.config/app.toml.", ["path:~/.config/app.toml"]),
        ("Logs: /var/log/app, see skill `billing`", ["path:/var/log/app", "skill:billing"]),
        ("Load the weekly-report skill first", ["skill:weekly-report"]),
        ("Cron 3fa92c01be77 sends it", ["cron job:3fa92c01be77"]),
        ("POST to /api/v1/orders or say /start", []),
        ("https://example.com/home/page and nas:/srv/data", []),
        ("Reports go to ~/out/<client>/ and /srv/logs/*.log", []),
        ("Her main skill is drawing", []),
        ("Device 3fa92c01be77", []),
    ],
)
def test_only_what_can_be_looked_up_is_a_reference(text, keys):
    found = list(references(text))
    assert [one.key for one in found] == keys
    assert all(text[slice(*one.span)] == one.name for one in found)
