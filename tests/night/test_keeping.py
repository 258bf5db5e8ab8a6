"""What a night leaves behind, what it clears away, and what it costs."""

import subprocess
import sys

from tests.night.nights import EVENT, FACT, RULE, day, digest
from tests.product import hermes_home, merge_all, run, write_files


def names(folder, pattern):
    return sorted(path.name for path in folder.glob(pattern))


def test_old_reports_are_pruned_but_not_the_owners_notes(tmp_path):
    write_files(tmp_path, {"c.toml": 'keep_reports_days = 2\nreport_dir = "out"\n', f"out/{day(0)}.md": "My diary.\n"})
    home = hermes_home(tmp_path / "home", [RULE])
    for night in range(6):
        digest(home, night, "--config", tmp_path / "c.toml")
    assert (tmp_path / f"out/{day(0)}.md").read_text() == "My diary.\n"
    assert names(tmp_path, "out/**/*.md") == [f"{day(night)}.md" for night in (0, 3, 4, 5)]


def test_stores_that_share_a_report_folder_keep_their_own_reports(tmp_path):
    homes = [hermes_home(tmp_path / name, [RULE]) for name in ("one", "two")]
    for night in (1, 2):
        run("audit", *homes, "--report-dir", tmp_path / "out", now=day(night), expect=0)
    for home, pattern in zip(homes, ("out/*.md", "out/*/*.md"), strict=True):
        assert [str(home) in path.read_text() for path in tmp_path.glob(pattern)] == [True, True]


def test_old_undo_records_go_and_a_damaged_one_stops_no_audit(tmp_path, user_home):
    merge_all(home := hermes_home(tmp_path / "home", [RULE, EVENT]), now=day(1))
    (journal,) = user_home.glob("state/*/journal")
    (journal / "000009-x.json").write_text("{")
    digest(home, 31)
    assert len(names(journal, "*.json")) == 2
    result = run("audit", home, "--new-only", now=day(32), expect=0)
    assert result.out == "" and "000009-x.json" in result.err and names(journal, "*.json") == ["000009-x.json"]


class Work:
    """The programs that are started and the files that are opened in a folder."""

    watching = None

    def __init__(self, folder):
        self.folder, self.programs, self.files = str(folder), [], []

    @classmethod
    def hook(cls, event, args):
        if (work := cls.watching) and event == "subprocess.Popen":
            work.programs.append(args[1])
        elif work and event == "open" and str(args[0]).startswith(work.folder):
            work.files.append(args[0])


def test_an_unchanged_night_runs_no_git_and_opens_no_more_after_a_long_history(tmp_path, user_home, monkeypatch):
    sys.addaudithook(Work.hook)

    def night(number):
        with monkeypatch.context() as patch:
            patch.setattr(Work, "watching", work := Work(user_home / "state"))
            digest(tmp_path, number)
        return work

    hermes_home(tmp_path, [RULE, FACT])
    assert night(1).programs
    early = night(2)
    for number in range(1, 25):
        digest(hermes_home(tmp_path, [RULE, FACT, f"The printer is in room {number}."]), 3 * number)
    late = night(73)
    assert early.programs == late.programs == [] and len(late.files) == len(early.files) > 0
    (history,) = user_home.glob("state/*/history")
    assert subprocess.check_output(["git", "-C", history, "rev-list", "--count", "HEAD"]) == b"25\n"
