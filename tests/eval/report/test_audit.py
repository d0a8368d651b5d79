"""`report` checks results against traces, and run.json says which code and prompt made them."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import smolagents

from agent import AgentConfig
from cli.main import main
from eval import Task
from eval.base.provenance import commit_of
from eval.report.audit import audit
from eval.run import runner
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.run_folder import read_run
from eval.tasks.task import TaskSet
from tests.helpers import ROOT, Http, Provider, calls, code, completion, final

TASKS = [Task("a", "How many?", "43"), Task("b", "And now?", "43")]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder, provider = tmp_path_factory.mktemp("audit") / "run", Provider()
    provider.script(code("print(6 * 7)"), final("42"))
    config = AgentConfig(model="test", base_url=provider.url)
    run_tasks(folder, TaskSet("mine", TASKS[:1]), Solver(config))
    provider.close()
    return folder


def edit(pattern, old, new):
    for path in Path("run").glob(pattern):
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def edit_answer(*patterns):
    for pattern in patterns:
        edit(pattern, ': "42"', ': "43"')
        edit(pattern, '"raw": 42', '"raw": 43')


def empty_the_steps():
    (path,) = Path("run/traces").iterdir()
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"steps": []}), encoding="utf-8")


def edit_result_and_trace():
    edit_answer("results.jsonl", "traces/*")
    edit("traces/*", "final_answer(42)", "final_answer(43)")


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (lambda: edit_answer("results.jsonl"), "result_differs"),
        (lambda: edit_answer("results.jsonl", "traces/*"), "result_differs"),
        (lambda: edit("results.jsonl", 'put_tokens": 20', 'put_tokens": 2'), "result_differs"),
        (edit_result_and_trace, "steps_differ"),
        (empty_the_steps, "no_steps"),
        (lambda: shutil.rmtree("run/traces"), "no_trace"),
        (lambda: shutil.rmtree("run/calls"), "calls_missing"),
        (lambda: edit("calls/shared/*", "final_answer", "answer"), "calls_missing"),
    ],
)
def test_a_change_to_some_of_the_files_is_noticed(sound, capsys, change, finding):
    shutil.copytree(sound, "run")
    assert audit(read_run(Path("run"))) == {}
    change()
    assert main(["report", "run", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["audit"] == {finding: ["a"]}
    assert main(["report", "run"]) == 0
    assert "do not support all of its answers" in capsys.readouterr().out


def test_a_result_that_was_deleted_to_get_another_try_is_noticed(provider):
    solver = Solver(AgentConfig(model="test", base_url=provider.url))
    run_tasks(Path("run"), TaskSet("mine", TASKS[:1]), solver)
    Path("run/results.jsonl").write_bytes(b"")
    run_tasks(Path("run"), TaskSet("mine", TASKS[:1]), solver)
    assert audit(read_run(Path("run"))) == {"calls_unused": ["a"]}


def test_an_agent_that_is_a_plain_function_needs_no_steps():
    Path("mine.py").write_text("def answer(question):\n    return '43'\n", encoding="utf-8")
    run_tasks(Path("run"), TaskSet("mine", TASKS), Solver(AgentConfig(agent="mine.py:answer")))
    run = read_run(Path("run"))
    assert (run.results["a"].answer, run.steps(run.results["a"]), audit(run)) == ("43", [], {})
    edit("results.jsonl", '"answer": "43"', '"answer": "44"')
    assert audit(read_run(Path("run"))) == {"result_differs": ["a", "b"]}


def test_run_json_holds_the_commit_the_versions_and_the_prompt(sound):
    run = read_run(sound)
    assert run.info["code"] == commit_of(ROOT) or not (ROOT / ".git").exists()
    assert run.info["packages"]["smolagents"] == smolagents.__version__
    system = next(run.calls("a").as_sent())["messages"][0]["content"]
    assert system[:40] in json.dumps(run.info["prompt"])


@pytest.mark.skipif(not shutil.which("git"), reason="Git is not installed.")
def test_the_commit_and_whether_the_code_was_modified(tmp_path):
    def git(*arguments):
        name = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *name, *arguments], text=True).strip()

    assert commit_of(tmp_path) is None
    Path("app.py").touch()
    for command in ("init -q", "add app.py", "commit -qm first"):
        git(*command.split())
    Path("notes.txt").touch()
    assert commit_of(tmp_path) == {"commit": git("rev-parse", "HEAD"), "modified": False}
    Path("app.py").write_text("changed = True", encoding="utf-8")
    assert commit_of(tmp_path)["modified"]


def test_a_resume_with_other_code_is_noted(provider, monkeypatch, capsys):
    solver = Solver(AgentConfig(model="test", base_url=provider.url))
    run_tasks(Path("run"), TaskSet("mine", TASKS[:1]), solver)
    later = runner.provenance() | {"code": {"commit": "abc", "modified": False}}
    monkeypatch.setattr(runner, "provenance", lambda: later)
    run_tasks(Path("run"), TaskSet("mine", TASKS), solver)
    assert read_run(Path("run")).info["resumed_with"][0]["code"] == later["code"]
    assert main(["report", "run"]) == 0
    assert "Resumed after 1 task with other code." in capsys.readouterr().out


NATIVE = completion(None)
NATIVE["choices"][0]["message"]["tool_calls"] = [
    {"id": "1", "function": {"name": "final_answer", "arguments": '{"answer": "42"}'}}
]
UNUSUAL = {
    "step limit": ([code("print(1)"), code("print(2)"), "It is 42."], {"max_steps": 2}),
    "token limit": ([code("print(1)"), final("6 * 7")], {"token_limit": 1}),
    "prose after a literal": ([code("1 / 0\nfinal_answer(41)"), "FINAL ANSWER: 42"], {}),
    "an empty reply": (["", "<think>Hm.</think><code>final_answer(6 * 7)</code>"], {}),
    "a made-up observation": ([f"{code('print(1)')}\nObservation: 7\n{final(7)}", final(42)], {}),
    "a native tool call": ([Http(body=NATIVE)], {}),
    "a list": ([final("['a', 1.0, float('nan')]")], {}),
    "a tool call": ([calls("n = 6", notes="First n."), calls("final_answer(n * 7)")], {}),
    "a vote": ([final(41), final(42), final(42)], {"votes": 3, "answer_checks": False}),
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_an_unusual_but_honest_run_has_no_findings(provider, name):
    replies, settings = UNUSUAL[name]
    provider.script(*replies)
    config = AgentConfig(model="test", base_url=provider.url, **settings)
    run_tasks(Path("run"), TaskSet("mine", TASKS[:1]), Solver(config))
    run = read_run(Path("run"))
    assert (run.results["a"].status, audit(run)) == ("answered", {})


@pytest.mark.parametrize("name", ["plain-1", "voting-rescored", "unfinished", "with-calls"])
def test_stored_folders_have_no_findings(name):
    assert audit(read_run(ROOT / "tests/data/run_format_1" / name)) == {}
