import pickle
import shutil
import sys
import threading

import pytest

from agent import AgentConfig
from cli.main import main
from eval import Task
from eval.base import disk
from eval.course.student.submission import last_scored
from eval.report.export import leaderboard_file
from eval.report.summary import summarise
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.scorers.rows import rows_of
from eval.store.result import Result
from eval.store.run_folder import open_run, read_run
from eval.tasks.task import TaskSet
from tests.helpers import ROOT, start
from tools import InputError

INFO = {"fingerprint": {"model": "m"}}
TASKS = [Task("a", "A?", "1"), Task("b", "B?", "2")]


def answered(task_id, answer):
    return Result(task_id=task_id, status="answered", answer=answer, input_tokens=5)


@pytest.fixture
def format_1(tmp_path):
    """Folders that the first release wrote. They are a promise: never write them anew."""
    return shutil.copytree(ROOT / "tests/data/run_format_1", tmp_path / "runs")


def test_a_folder_of_format_1_opens_and_resumes(format_1):
    run = read_run(format_1 / "plain-1")
    outcomes = ["right", "wrong", "no answer", "error", "wrong", "answered", "pending"]
    assert [row.outcome for row in rows_of(run)] == outcomes
    summary = summarise(run)
    assert (summary["input_tokens"], summary["cost"]) == (110, 0.00022)
    assert (summary["causes"]["limit"]["tasks"], summary["tool_use"]["failures"]) == (1, 1)
    assert [step["number"] for step in run.steps(run.results["t1"])] == [1, 2]
    assert last_scored(run.folder)[1].score == 20
    assert b'"0-0-0-0-0"' in leaderboard_file(run)
    with open_run(run.folder, run.info, []) as writer:
        assert writer.run.finished == {"t1", "t2", "t3", "t5", "t6"}


@pytest.mark.parametrize("name", ["plain-1", "voting-rescored", "extraction"])
def test_every_field_of_format_1_is_still_read(format_1, name):
    run = read_run(format_1 / name)
    for file, records in {"tasks.jsonl": run.tasks, "results.jsonl": run.attempts}.items():
        stored = disk.read_lines(run.folder / file, dict)
        for line, record in zip(stored, records, strict=True):
            assert record.model_dump(include=set(line)) == line
    assert rows_of(run)[0].outcome == "right"


@pytest.mark.parametrize(
    "command",
    [
        "report runs/plain-1",
        "report runs/extraction",
        "report runs/voting-rescored --html",
        "compare runs/plain-1 runs/voting-rescored",
        "rescore runs/plain-1",
        "export runs/plain-1 --traces",
        "export runs/extraction --format csv",
    ],
)
def test_every_command_reads_format_1(format_1, command):
    assert main(command.split()) == 0


def test_reading_a_run_loads_neither_the_agent_nor_the_hub():
    loaded = "import sys, cli.commands.report, cli.commands.compare, cli.commands.export"
    loaded += "; print(*sys.modules)"
    modules = start(command=[sys.executable, "-c", loaded]).communicate()[0].split()
    assert "eval.store.run_folder" in modules
    assert not {"smolagents", "huggingface_hub", "datasets"} & set(modules)


def test_the_last_line_counts_and_all_lines_cost(tmp_path):
    with open_run(tmp_path, INFO, TASKS) as writer:
        writer.append(Result(task_id="a", status="error", input_tokens=7))
        writer.append(answered("a", "1.0"))
    run = read_run(tmp_path)
    summary = summarise(run)
    counts = [
        summary[key]
        for key in ("total", "correct", "course_correct", "errors", "pending", "input_tokens")
    ]
    assert counts == [2, 1, 0, 0, 1, 12]
    assert len(list((tmp_path / "traces").iterdir())) == 2


@pytest.mark.parametrize(
    ("tail", "finished"),
    [
        (b'{"task_id": "b", "answer": "\xe6\x97', {"a"}),
        (b'{"task_id": "b", "status": "answered", "new": 1}', {"a", "b"}),
    ],
)
def test_a_last_line_without_its_newline(tmp_path, tail, finished):
    with open_run(tmp_path, INFO, TASKS) as writer:
        writer.append(answered("a", "1"))
    with (tmp_path / "results.jsonl").open("ab") as file:
        file.write(tail)
    assert set(read_run(tmp_path).results) == finished
    with open_run(tmp_path, INFO, TASKS) as writer:
        writer.append(answered("b", "2"))
    assert [row.outcome for row in rows_of(read_run(tmp_path))] == ["right", "right"]


def test_any_id_and_any_text_are_stored_inside_the_folder(tmp_path):
    ids, text = ["../up", "A", "a", "con", "x" * 400], "日本\u2028\ud800"
    with open_run(tmp_path / "run", INFO, [Task(key, "Q?") for key in ids]) as writer:
        for key in ids:
            writer.append(answered(key, text))
    assert [result.answer for result in read_run(tmp_path / "run").attempts] == [text] * 5
    assert len({path.name.lower() for path in (tmp_path / "run/traces").iterdir()}) == 5


def test_there_is_one_writer(tmp_path):
    with open_run(tmp_path, INFO, TASKS), pytest.raises(InputError, match="Another run"):
        open_run(tmp_path, INFO, TASKS).__enter__()


def test_a_reference_may_be_corrected_but_an_answered_question_may_not_change(tmp_path):
    with open_run(tmp_path, INFO, TASKS) as writer:
        writer.append(answered("a", "9"))
    with open_run(
        tmp_path, {"fingerprint": {"model": "m", "added_later": 1}}, [Task("a", "A?", "9")]
    ):
        assert [row.outcome for row in rows_of(read_run(tmp_path))] == ["right", "pending"]
    with pytest.raises(InputError, match="task a has changed"):
        open_run(tmp_path, INFO, [Task("a", "Other?")]).__enter__()


def test_a_solver_never_gets_the_reference(tmp_path):
    class Peeking:
        def __call__(self, task):
            return answered(task.task_id, task.reference)

        def describe(self):
            return INFO

    seen = []
    run_tasks(tmp_path, TaskSet("two", TASKS), Peeking(), on_result=seen.append)
    assert [result.answer for result in seen] == [None, None]


def test_the_solver_can_be_sent_to_another_process(provider):
    solver = Solver(AgentConfig(model="test", base_url=provider.url), threading.Event())
    assert pickle.loads(pickle.dumps(solver))(TASKS[0]).answer == "42"
