import pickle
import shutil
import threading

import pytest

from agent import AgentConfig
from eval import Task
from eval.report.summary import summarise
from eval.result import Result
from eval.rows import rows_of
from eval.run_folder import open_run, read_run
from eval.runner import run_tasks
from eval.solver import Solver
from eval.tasks import TaskSet
from tests.helpers import ROOT
from tools import InputError

INFO = {"fingerprint": {"model": "m"}}
TASKS = [Task("a", "A?", "1"), Task("b", "B?", "2")]


def answered(task_id, answer):
    return Result(task_id=task_id, status="answered", answer=answer, input_tokens=5)


def test_a_folder_of_format_1_opens_and_resumes(tmp_path):
    folder = shutil.copytree(ROOT / "tests/data/run_format_1", tmp_path / "run")
    run = read_run(folder)
    assert [row.outcome for row in rows_of(run)] == [
        "right",
        "wrong",
        "no answer",
        "error",
        "pending",
    ]
    assert summarise(run)["input_tokens"] == 40
    with open_run(folder, run.info, []) as writer:
        assert writer.run.finished == {"t1", "t2", "t3"}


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
