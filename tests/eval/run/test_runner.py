import threading
from pathlib import Path

from agent import AgentConfig
from eval import Task
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.run_folder import append_submission, read_run, read_submissions
from eval.tasks.task import TaskSet
from tests.helpers import code, final, refusal


def solve(provider, *tasks, on_step=None, **options):
    solver = Solver(AgentConfig(model="test", base_url=provider.url), threading.Event(), on_step)
    run_tasks(Path("run"), TaskSet("mine", tasks), solver, **options)
    return read_run(Path("run"))


def test_a_task_whose_file_cannot_be_had_is_not_guessed(provider):
    missing = Task("a", "What is it?", file=Path("a.txt"), unavailable="Accept the terms.")
    assert (solve(provider, missing).results["a"].error, provider.requests) == (
        "Accept the terms.",
        [],
    )
    Path("a.txt").write_text("42", encoding="utf-8")
    assert solve(provider, Task("a", "What is it?", file=Path("a.txt"))).finished == {"a"}
    assert solve(provider, missing).finished == {"a"}


def test_a_rerun_replaces_an_answer_only_once_it_has_one(provider):
    tasks, steps = [Task("a", "A?"), Task("b", "B?")], []
    provider.script(
        final("0 + 1"), final("0 + 2"), code("print(1)"), refusal(402, ""), final("0 + 3")
    )
    solve(provider, *tasks, on_step=lambda task_id, step: steps.append((task_id, step.number)))
    assert steps == [("a", 1), ("b", 1)]
    for answers in (["1", "2"], ["1", "3"]):
        run = solve(provider, *tasks, rerun={"b"})
        assert [result.answer for result in run.results.values()] == answers


def test_submissions_are_kept_past_a_torn_line(tmp_path):
    append_submission(tmp_path, {"score": 30})
    with (tmp_path / "submissions.jsonl").open("ab") as file:
        file.write(b'{"sco')
    append_submission(tmp_path, {"score": 45})
    assert read_submissions(tmp_path) == [{"score": 30}, {"score": 45}]
