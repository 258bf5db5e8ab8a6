"""A month of an agent adding, rewording and dropping entries, with two merges by its owner."""

from tests.night.nights import SECRET, day, digest, found, printed_command
from tests.product import entries, hermes_home, merge_all, run

LIMIT = 1000
MEMORY = [
    "Never run migrations against production between 06:00 and 09:00.",
    "Fares are stored in whole cents, never floats.",
    "The payment sandbox resets every Sunday night, so Monday's failing checkout tests are not regressions.",
    "Deploy with `make release`. Never deploy on Fridays.",
]
USER = ["The user prefers short answers without a long preamble.", "Always ask before anything that costs money."]
BUG = "Fixed the double-booking bug in seat_hold.py on 2026-11-02."
BUG_REWORDED = "2026-11-02: fixed double-booking bug in seat_hold.py."
UPGRADE = "Upgraded Django to 5.2 on 2026-11-15."
PRINTERS = "The ticket printers are on a separate VLAN and only accept ESC/POS over port 9100."
ROSTERS = "Crew rosters come from the payroll system as XLSX, one sheet for each vessel."
STATUS = "Currently waiting on the new screens for the Northpier kiosk."
LONG = (
    "The vehicle deck holds 42 cars on the large boat and 30 on the small one. Lorries count as three cars, and "
    "motorcycles travel on the stern ramp. Dangerous goods sail only on the midday crossing, with no coaches aboard.",
    "School pupils travel free on weekdays with a county card, which the kiosk reads over NFC. Pensioners pay half "
    "fare. Island residents have a season pass that covers one car and everyone in it, on every route of the company.",
    "Invoices go to the county on the fifth working day, as one PDF for each route.",
    "Tide heights are in centimetres above chart datum, and the tide feed is in UTC.",
)


class Agent:
    def __init__(self, home):
        self.home = hermes_home(home, MEMORY, USER, {"config.yaml": f"memory:\n  memory_char_limit: {LIMIT}\n"})

    def write(self, old, new, file="MEMORY.md"):
        """With no `old` it adds, and with no `new` it removes."""
        files = {name: entries(self.home, name) for name in ("MEMORY.md", "USER.md")}
        at = files[file].index(old) if old else len(files[file])
        files[file][at : at + 1] = [new] * bool(new)
        hermes_home(self.home, *files.values())


def test_the_digest_speaks_on_exactly_the_nights_that_it_should(tmp_path):
    agent = Agent(tmp_path / "home")
    home, write = agent.home, agent.write

    def restore():
        run(*printed_command(found(home, "vanished", 10)[0]["message"]), now=day(10), expect=0)

    def compact():
        write(MEMORY[1], None)
        write(MEMORY[0], "No prod migrations 06:00-09:00. Fares: whole cents, never floats.")
        write(MEMORY[2], "Payment sandbox resets Sunday night; Monday checkout failures aren't regressions.")

    # What happens on each day, and what the digest then names. It is silent on every other night.
    month = {
        2: (lambda: write(None, PRINTERS), None),
        3: (lambda: write(None, BUG), "MEMORY.md #6: date-stamp, history-word"),
        5: (lambda: write(BUG, BUG_REWORDED), None),
        6: (lambda: write(USER[0], "Prefers short answers, no preamble.", "USER.md"), None),
        7: (lambda: merge_all(home, now=day(7)), None),
        9: (lambda: write(MEMORY[3], "Deploy: `make release`."), "MEMORY.md: vanished"),
        10: (restore, None),
        11: (lambda: write(None, BUG_REWORDED), "returned"),
        12: (lambda: write(BUG_REWORDED, None), None),
        13: (lambda: (write(None, STATUS), run("audit", home, now=day(13))), "MEMORY.md #6: status"),
        14: (lambda: write(STATUS, None), None),
        15: (lambda: write(None, f"The deploy token is {SECRET}"), "secret (error)"),
        16: (lambda: write(None, UPGRADE), "MEMORY.md #7: date-stamp, history-word"),
        18: (compact, None),
        20: (lambda: (write(PRINTERS, None), write(None, PRINTERS, "USER.md")), None),
        22: (lambda: None, "secret (error, still open)"),
        23: (lambda: merge_all(home, now=day(23)), None),
        24: (lambda: [write(None, text) for text in (ROSTERS, *LONG[:2])], None),
        25: (lambda: [write(None, text) for text in LONG[2:]], "near-ceiling"),
        26: (lambda: write(None, "Fuel is in litres."), None),
        28: (lambda: write(USER[1], None, "USER.md"), "USER.md: vanished"),
    }  # fmt: skip
    spoke = {}
    for night in range(1, 31):
        month.get(night, [lambda: None])[0]()
        if text := digest(home, night):
            spoke[night] = text
    expected = {night: words for night, (_, words) in month.items() if words}
    assert spoke.keys() == expected.keys(), {night: spoke[night] for night in spoke.keys() - expected.keys()}
    for night, text in spoke.items():
        assert expected[night] in text and len(text.splitlines()) <= 4, text
        assert not any(word in text for word in (SECRET, "Fridays", "seat_hold", "Northpier", "money"))
    assert "Never deploy on Fridays." in "".join(entries(home))
    assert run("log", home, now=day(30)).out.count("  Merge 2026-11-") == 2
    assert "held" in run("verify", home, now=day(30), expect=0).out
