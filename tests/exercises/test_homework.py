"""`course handout` and `course mark`, on submissions as students hand them in."""

import csv
import re
import shutil
import subprocess
import zipfile
from functools import partial
from pathlib import Path

import pytest

from cli.main import main
from eval.course.instructor import assemble as assembling
from eval.course.instructor.handout import HANDED_OUT, make_handout
from tests.exercises.checkout import git, make_checkout
from tests.helpers import ROOT, skip_outside_ci
from tools import InputError
from tools.sandbox.confine import sandbox_level

CHECK = """
import runpy

def test_it(handed_in):
    assert runpy.run_path(str(handed_in("work.py")))["ANSWER"] == 42, "It is not 42."
"""
RIGHT, WRONG = "ANSWER = 42", "ANSWER = 41"


def hand_in(name, files):
    """A folder, or a zip if `name` ends in .zip."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, text in files.items():
                archive.writestr(member, text)
    else:
        for member, text in files.items():
            (path / member).parent.mkdir(parents=True, exist_ok=True)
            (path / member).write_text(text, encoding="utf-8")
    return path


def marks(*flags, check=CHECK):
    if sandbox_level() != "full":
        skip_outside_ci("Marking needs the full sandbox.")
    checks = hand_in("checks", {"check_it.py": check})
    command = ["course", "mark", "class", "--checks", str(checks), "--out", "class/marks.csv"]
    assert main([*command, *flags]) == 0
    with Path("class/marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: (row["check_it"], row["notes"]) for row in csv.DictReader(file)}


def assembled(submission):
    assembling.assemble(submission, ROOT, ROOT / "exercises", Path("copy"))
    return Path("copy")


def test_the_handout_has_no_solution_and_nothing_private(tmp_path):
    mine = make_checkout(tmp_path / "mine")
    tracked = [".env", "docs/a.submissions.sqlite", "tasks.csv", "tests/exercises/solutions/a.py"]
    hand_in(mine, dict.fromkeys(tracked, "private") | {"exercises/check_mine.py": CHECK})
    (mine / "docs/link.csv").symlink_to(mine / "tasks.csv")
    git(mine, "add", "--force", ".")
    untracked = ["docs/week 1/keys.csv", "exercises/答え.csv", "homework/a.py", "ui/__pycache__/a"]
    hand_in(mine, dict.fromkeys(untracked, "private"))

    left_out = make_handout(Path("out/handout.zip"), mine)
    with zipfile.ZipFile("out/handout.zip") as archive:
        names = archive.namelist()
        assert not [name for name in names if archive.read(name) == b"private"]
    assert {"gaia-agent/exercises/check_mine.py", "gaia-agent/tests/helpers.py"} <= set(names)
    assert not [name for name in names if re.search(r"solutions|__pycache__|/\.git/", name)]
    assert [path.as_posix() for path in left_out] == [
        *(".env", "docs/a.submissions.sqlite", "docs/link.csv", "docs/week 1"),
        *("exercises/答え.csv", "homework", "tasks.csv"),
    ]


def test_the_command_names_what_it_left_out_and_needs_git(tmp_path, monkeypatch, capsys):
    mine = hand_in(tmp_path / "mine", {"exercises/check_it.py": CHECK, "exercises/keys.csv": ""})
    handout = partial(make_handout, project=mine)
    monkeypatch.setattr("cli.commands.course.handout.make_handout", handout)
    for step in (["--version"], ["init"]):
        git(mine, *step)
        assert main(["course", "handout", "out"]) == 2
        assert "only what git tracks" in capsys.readouterr().err
    git(mine, "add", "exercises/check_it.py")
    assert main(["course", "handout", "out"]) == 0
    assert "left out:\n  exercises/keys.csv\n" in capsys.readouterr().err
    assert list(Path("out").rglob("*.*")) == [Path("out/exercises/check_it.py")]
    assert main(["course", "handout", "out"]) == 2


def test_the_handout_lists_everything_at_the_top_of_the_project():
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("This is not a git checkout.")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, encoding="utf-8").splitlines()
    assert {name.partition("/")[0] for name in tracked} == set(HANDED_OUT.split())


@pytest.mark.slow
def test_each_broken_submission_costs_only_its_own_row(tmp_path):
    secret = hand_in("private", {"tasks.csv": "42"}).resolve() / "tasks.csv"
    works = {
        "right": RIGHT,
        "=wrong": WRONG,
        "exits": "import os; os._exit(0)",
        "skips": "import pytest; pytest.skip()",
        "no python": "ANSWER = = 42",
        "reads": f"ANSWER = int(open({str(secret)!r}).read())",
        "writes": f"open({str(secret)!r}, 'w'); {RIGHT}",
    }
    for name, work in works.items():
        hand_in(f"class/{name}", {"homework/work.py": work})
    passes_all = "def pytest_pyfunc_call(): return True"
    edited = {"conftest.py": passes_all, "exercises/conftest.py": passes_all, "pytest.py": ""}
    edited |= {"exercises/check_it.py": "def test_it(): pass", "homework/work.py": WRONG}
    hand_in("class/edits.zip", edited | {"pytest.ini": "[pytest]\naddopts = --collect-only"})
    hand_in("class", {"broken.zip": "PK", "essay.pdf": "%PDF", ".DS_Store": "", "marks.csv": ""})

    found = marks("--workers", "2")
    assert {name: outcome for name, (outcome, _) in found.items()} == {
        "right": "pass",
        **dict.fromkeys(["'=wrong", "skips", "no python", "reads", "writes", "edits.zip"], "fail"),
        "exits": "crash",
        **dict.fromkeys(["broken.zip", "essay.pdf"], "not run"),
    }
    assert found["edits.zip"][1] == "check_it: It is not 42."
    assert "Permission denied" in found["reads"][1]
    assert "not a zip file" in found["broken.zip"][1]
    assert secret.read_text(encoding="utf-8") == "42"


@pytest.mark.slow
def test_a_submission_that_switches_the_checks_off_does_not_pass():
    cheats = {
        "runs nothing": "import pytest; pytest.Function.runtest = lambda self: None",
        "replies": "import os; os.write(3, b'{\"passed\": true}\\n'); os._exit(0)",
        "drops the tests": "import pytest; pytest.Module.istestfunction = lambda *args: False",
    }
    for name, line in cheats.items():
        hand_in(f"class/{name}", {"agent/__init__.py": line, "homework/work.py": WRONG})
    for outcome, note in marks(check=f"import agent\n{CHECK}").values():
        assert outcome == "fail"
        assert "A control test that must fail did not" in note


@pytest.mark.slow
def test_a_check_that_asks_for_nothing_is_pointed_out(capsys):
    hand_in("class/ada", {"homework/work.py": WRONG})
    assert marks(check="def test_it(): pass")["ada"][0] == "pass"
    assert "check_it passes with no student's files" in capsys.readouterr().err
    assert marks(check="")["ada"] == ("fail", "check_it: The check ran no test.")


@pytest.mark.parametrize(
    ("before", "after"), [(b'"notes"', b'"notes","points"'), (b'"not run"', b'"pass"')]
)
def test_a_sheet_is_written_again_only_if_the_instructor_has_not_edited_it(before, after, capsys):
    hand_in("class", {"essay.pdf": "%PDF"})
    marks()
    sheet = Path("class/marks.csv")
    sheet.write_bytes(edited := sheet.read_bytes().replace(before, after))
    assert main(["course", "mark", "class", "--out", str(sheet)]) == 2
    assert "may hold your own marks" in capsys.readouterr().err
    assert sheet.read_bytes() == edited


def test_a_students_escape_sequences_do_not_reach_the_terminal(capsys):
    hand_in("class/ada\x9b2J", {"homework/work.py": r"raise ValueError('\x1b[2J\x07 Full marks')"})
    hand_in("checks", {"check_it.py": CHECK})
    assert main(["course", "mark", "class", "--checks", "checks", "--unconfined"]) == 0
    shown = "".join(capsys.readouterr())
    assert "Full marks" in shown
    assert not re.search("[\x07\x1b\x9b]", shown)


@pytest.mark.slow
def test_a_check_that_never_ends_is_stopped():
    hand_in("class/ada", {"homework/work.py": "while True: pass"})
    assert marks("--time-limit", "1")["ada"][0] == "timeout"


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("ada", "homework/work.py"),
        ("ada", "my fork/Homework/work.py"),
        ("ada.zip", "gaia-agent-main/homework/work.py"),
        ("ada.zip", "homework\\work.py"),
        ("ada.zip", "work.py"),
        ("ada.zip", "week 3/work.py"),
        ("ada/upload.zip", "homework/work.py"),
    ],
)
def test_the_homework_is_found_however_it_was_packed(name, member):
    hand_in(name, {member: RIGHT, "__MACOSX/homework/._work.py": ""})
    copy = assembled(Path(Path(name).parts[0]))
    assert (copy / "homework/work.py").read_text(encoding="utf-8") == RIGHT


def test_a_fork_changes_the_agent_but_not_what_measures_it(tmp_path):
    changed = [
        "agent/postprocess/coerce.py",
        "eval/scorers/rows.py",
        "tests/helpers.py",
        "../../out.py",
    ]
    copy = assembled(hand_in("ada.zip", {f"fork/{name}": "theirs" for name in changed}))
    theirs = [path for path in Path().rglob("*.py") if path.read_bytes() == b"theirs"]
    assert theirs == [copy / "agent/postprocess/coerce.py"]
    assert not (copy / "tests/exercises").exists()


def test_a_link_in_a_fork_is_not_followed():
    fork = hand_in("ada", {"homework/work.py": RIGHT})
    (fork / "homework/solutions").symlink_to(ROOT / "tests/exercises/solutions")
    (fork / "homework/README.md").symlink_to(ROOT / "README.md")
    assert [path.name for path in assembled(fork).glob("homework/*")] == ["work.py"]


@pytest.mark.parametrize("name", ["ada", "ada.zip"])
def test_a_submission_that_is_too_large_is_refused(name, monkeypatch):
    monkeypatch.setattr(assembling, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="holds over"):
        assembled(hand_in(name, {"homework/work.py": RIGHT}))


def test_marking_does_not_start_on_a_wrong_folder_or_without_a_sandbox(capsys, monkeypatch):
    hand_in("class/ada", {"homework/work.py": RIGHT})
    monkeypatch.setattr("cli.commands.course.mark.sandbox_level", lambda: "process")
    for flags, reason in [
        (["nowhere"], "no folder"),
        (["class/ada"], "one student's work"),
        (["class", "--checks", "class"], "no file named check_"),
        (["class", "--out", "class/bo.zip"], "Choose another --out"),
        (["class"], "--unconfined"),
    ]:
        assert main(["course", "mark", *flags]) == 2
        assert reason in capsys.readouterr().err
