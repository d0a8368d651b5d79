"""A term in which the instructor changes the questions, and the student the model."""

import json
import re
import shutil
from pathlib import Path

import pytest

from cli.main import main
from eval.course.instructor.gradebook import Gradebook
from eval.report.audit import audit
from eval.store.run_folder import read_run, read_submissions
from tests.eval.course.hosting import CODE, Instructor
from tests.helpers import ROOT, adds_up, code, final, refusal

pytestmark = pytest.mark.slow


class Student:
    def __init__(self, instructor, provider):
        self.instructor, self.provider = instructor, provider

    def run(self, *flags, replies=(adds_up,)):
        """Returns the exit status, and how many requests the model got."""
        self.provider.script(*replies)
        self.provider.requests.clear()
        place = ["--url", self.instructor.url, "--out", "run"]
        status = main(["course", "run", *place, *self.provider.flags, *flags])
        return status, len(self.provider.requests)

    def submit(self):
        who = ["--agent-code", CODE, "--username", "ada", "--url", self.instructor.url]
        return main(["course", "submit", "run", *who, "--yes"])


@pytest.fixture
def instructor():
    with Instructor() as instructor:
        instructor.serve(1, 2, 3)
        yield instructor


@pytest.fixture
def student(instructor, provider, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_ANSWER_CHECKS", "false")
    monkeypatch.setenv("GAIA_AGENT_FORMAT_PASS", "never")
    monkeypatch.setenv("GAIA_AGENT_RETRY_DEADLINE", "0")
    return Student(instructor, provider)


def answers():
    return {key: result.answer for key, result in read_run(Path("run")).results.items()}


def sent():
    request = read_submissions(Path("run"))[-1]["request"]
    return {answer["task_id"]: answer["submitted_answer"] for answer in request["answers"]}


def test_a_new_assignment_with_the_same_ids_gets_no_old_answer(instructor, student, capsys):
    student.run()
    instructor.serve(4, 5, 6)
    assert student.submit() == 1
    assert "have changed since you answered" in capsys.readouterr().err
    assert student.run(replies=[refusal(402, "Pay")]) == (1, 1)
    assert student.submit() == 2
    assert Gradebook(Path("submissions.sqlite")).grades() == []

    assert student.run() == (0, 3)
    assert student.submit() == 0
    assert sent() == {"t1": "8", "t2": "10", "t3": "12"}

    instructor.serve(1, 2, 3)
    assert student.run() == (0, 0)
    assert answers() == {"t1": "2", "t2": "4", "t3": "6"}


def test_only_a_corrected_question_is_answered_again(instructor, student, capsys):
    student.run()
    instructor.serve(1, 7, 3)
    assert student.submit() == 0
    assert sent() == {"t1": "2", "t3": "6"}
    assert "t2  (not sent: the question or its file has changed)" in capsys.readouterr().err

    assert student.run(replies=[refusal(400, "Bad request")]) == (1, 1)
    assert answers()["t2"] is None
    capsys.readouterr()
    assert student.run("--json") == (0, 1)
    assert answers() == {"t1": "2", "t2": "14", "t3": "6"}
    assert json.loads(capsys.readouterr().out)["input_tokens"] == 40


def test_a_file_is_compared_by_its_content(instructor, student):
    def serve(name, text):
        Path(name).write_text(text, encoding="utf-8")
        instructor.serve(1, files=[name])

    jars = [final("df.jars.sum()")]
    serve("jars.csv", "jars\n17\n")
    student.run(replies=[adds_up, *jars])
    serve("renamed.csv", "jars\n17\n")
    assert student.run() == (0, 0)
    serve("renamed.csv", "jars\n17\n26\n")
    student.submit()
    assert sent() == {"t1": "2"}
    assert student.run(replies=jars) == (0, 1)

    Path("renamed.csv").unlink()
    assert student.run() == (0, 0)
    student.submit()
    assert sent() == {"t1": "2", "f1": "43"}


def test_a_removed_task_leaves_the_count_and_an_added_one_joins_it(instructor, student, capsys):
    assert student.run(replies=[adds_up, adds_up, refusal(402, "Pay")])[0] == 1
    instructor.serve(1, None, None)
    capsys.readouterr()
    assert student.run("--json") == (0, 0)
    summary = json.loads(capsys.readouterr().out)
    assert (summary["total"], summary["pending"]) == (1, 0)

    instructor.serve(1, 2, None, 4)
    assert student.run() == (0, 1)
    assert answers() == {"t1": "2", "t2": "4", "t4": "8"}


@pytest.mark.parametrize(
    "reply",
    [*(refusal(status, "No") for status in (400, 429, 503)), final("'UNKNOWN'")],
    ids=["400", "429", "503", "gave up"],
)
def test_an_answer_stands_when_its_rerun_fails(student, capsys, reply):
    student.run()
    assert student.run("--rerun", "t2", replies=[reply])[0] == 1
    assert "earlier answer stands" in capsys.readouterr().err
    student.submit()
    assert sent() == {"t1": "2", "t2": "4", "t3": "6"}


def test_a_paused_rerun_goes_on_with_the_next_run(student):
    student.run(replies=[final("0")])
    assert student.run("--rerun", "t1", "t3", replies=[adds_up, refusal(402, "Pay")])[0] == 1
    assert answers() == {"t1": "2", "t2": "0", "t3": "0"}
    assert student.run() == (0, 1)
    assert answers() == {"t1": "2", "t2": "0", "t3": "6"}
    assert student.run() == (0, 0)


@pytest.mark.parametrize("was_killed", [False, True])
def test_asking_for_a_rerun_again_discards_the_steps_of_one_that_was_stopped(student, was_killed):
    student.run()
    results = Path("run/results.jsonl").read_bytes()
    student.run("--rerun", "t1", replies=[code("wrong = 5"), refusal(402, "Pay")])
    if was_killed:
        Path("run/results.jsonl").write_bytes(results)
    assert student.run("--rerun", "t1", "--model", "other") == (0, 1)
    assert "wrong = 5" not in str(student.provider.requests[-1])
    run = read_run(Path("run"))
    assert (len(run.steps(run.results["t1"])), audit(run)) == (1, {})
    assert sum(attempt.input_tokens for attempt in run.attempts) == 50


def test_a_run_goes_on_with_another_model_and_says_which_gave_each_answer(student, capsys):
    assert student.run("--model", "tset", replies=[refusal(404, "No such model")])[0] == 1
    assert student.run(replies=[adds_up, refusal(402, "Pay")])[0] == 1
    assert student.run("--model", "other") == (0, 2)
    models = [result.model for result in read_run(Path("run")).results.values()]
    assert models == ["test", "other", "other"]

    place = ["--url", student.instructor.url, "--out", "run"]
    assert main(["course", "run", *place, "--rerun", "t1"]) == 2
    assert f"last used other at {student.provider.url}" in capsys.readouterr().err


def test_a_students_own_agent_answers_and_may_be_edited_between_runs(student):
    source = "def answer(question):\n    return {}\n"
    Path("mine.py").write_text(source.format(0), encoding="utf-8")
    assert student.run("--agent", "mine.py:answer") == (0, 0)
    Path("mine.py").write_text(source.format("2 * int(question.split()[2])"), encoding="utf-8")
    assert student.run("--agent", "mine.py:answer", "--rerun", "t2") == (0, 0)
    assert student.submit() == 0
    assert sent() == {"t1": "0", "t2": "4", "t3": "0"}


def test_a_wait_for_the_model_is_shown_once(student, capsys, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_RETRY_DEADLINE", "100")
    assert student.run(replies=[refusal(429, "Slow down", Retry_After="1"), adds_up]) == (0, 4)
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "Slow down" in line]
    assert re.fullmatch(r"t1: .*rate limit.* Trying again in \d+ s\.", line)


def test_the_same_answers_get_a_warning_and_the_attempts_are_shown(instructor, student, capsys):
    instructor.serve(1, 2, 3, max_attempts=2)
    student.run()
    shown = []
    for status in (0, 0, 1):
        assert student.submit() == status
        shown.append(capsys.readouterr().err)
    assert [f"{left} left" in text for left, text in zip("210", shown, strict=True)] == [True] * 3
    assert ["these same answers" in text for text in shown] == [False, True, True]


def test_a_file_that_the_instructor_lost_does_not_lead_to_gaia(instructor, student, capsys):
    Path("jars.csv").write_text("jars\n43\n", encoding="utf-8")
    instructor.serve(1, files=["jars.csv"])
    Path("jars.csv").unlink()
    assert student.run() == (1, 1)
    told = capsys.readouterr().err + read_run(Path("run")).results["f1"].error
    assert "Ask your instructor" in told
    assert "GAIA" not in told


def test_a_run_whose_tasks_and_model_changed_is_reported_and_rescored(instructor, student, capsys):
    student.run()
    instructor.serve(1, 7)
    student.run("--model", "other")
    capsys.readouterr()
    assert main(["report", "run"]) == 0
    assert "model was 'test' and is now 'other'" in "".join(capsys.readouterr())
    assert main(["report", "run", "--html", "report.html"]) == 0
    assert "3 + 3" not in Path("report.html").read_text(encoding="utf-8")
    assert main(["rescore", "run", "--out", "again"]) == 0
    again = read_run(Path("again")).results
    assert {key: result.answer for key, result in again.items()} == {"t1": "2", "t2": "14"}


def test_a_course_run_of_the_first_release_goes_on(instructor, student):
    shutil.copytree(ROOT / "tests/data/course_run_format_1", "run")
    instructor.serve(1, 7, 3)
    assert answers() == {"t1": "2", "t2": "4"}
    assert student.run() == (0, 2)
    assert student.submit() == 0
    assert sent() == {"t1": "2", "t2": "14", "t3": "6"}
    assert len(read_submissions(Path("run"))) == 2
