"""A run keeps each model call once, as it was sent, and `export --format chat` gives them back."""

import json
import pickle
import shutil
import threading
from pathlib import Path

import pytest
from PIL import Image
from smolagents import CodeAgent

from agent import AgentConfig, GaiaAgent
from agent.models.messages import message
from agent.models.metered import MeteredModel
from cli.main import main
from eval import Task
from eval.course.student import run_zip
from eval.report.audit import audit
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.calls import CallsInMemory
from eval.store.run_folder import read_run
from eval.tasks.task import TaskSet
from tests.helpers import ROOT, Http, Scripted, code, completion, final, refusal

DRAFT = final("f'Of the {50} boxes, {42} were full'")  # Only the format pass can shorten this.
NO_CREDIT = refusal(402, "Out of credit")


def run(provider, folder="run", file=None, task_set="mine", **settings):
    config = AgentConfig(model="test", base_url=provider.url, **settings)
    tasks = TaskSet(task_set, [Task("a", "How many?", "42", file=file)])
    run_tasks(Path(folder), tasks, Solver(config))
    return read_run(Path(folder))


def exported(folder="run"):
    assert main(["export", folder, "--format", "chat"]) == 0
    return list(map(json.loads, Path(folder, "chat.jsonl").read_bytes().splitlines()))


def stored_text(folder="run"):
    files = sorted(Path(folder, "calls").rglob("*.json*"))
    return "".join(path.read_text(encoding="utf-8") for path in files)


def test_plans_steps_the_format_pass_and_the_vote_are_kept_as_they_were_sent(
    provider, votes_in_turn
):
    first = completion(f"<think>Hm.</think>{DRAFT}\nObservation: made up") | {"model": "test-0301"}
    first["choices"][0]["message"]["reasoning_content"] = "Six sevens."
    first["choices"][0]["finish_reason"] = "stop"
    later = "Another.", final("6 * 8"), "A third.", final("7 * 6")
    provider.script("A plan.", Http(body=first), "42", *later)
    assert audit(run(provider, votes=2, planning_interval=5, temperature=0.5)) == {}
    calls = exported()
    assert [call["messages"] for call in calls] == [each["messages"] for each in provider.requests]
    assert [(call["purpose"], call["attempt"], call["step"]) for call in calls] == [
        ("plan", 1, 1), ("step", 1, 1), ("format", 1, None),
        ("plan", 2, 1), ("step", 2, 1), ("plan", 0, 1), ("step", 0, 1),
    ]  # fmt: skip
    assert calls[1] == calls[1] | {
        "task_id": "a",
        "reply": first["choices"][0]["message"]["content"],
        "reasoning": "Six sevens.",
        "model": "test",
        "served_model": "test-0301",
        "finish_reason": "stop",
        "input_tokens": 10,
        "used": True,
    }
    assert (calls[1]["options"]["temperature"], calls[1]["seconds"] >= 0) == (0.5, True)
    assert [call["started"] for call in calls] == sorted(call["started"] for call in calls)


@pytest.mark.slow
def test_a_picture_is_stored_once_and_travels_in_the_zip(provider):
    Image.new("RGB", (40, 30), "red").save("a.png")
    provider.script(code("n = 6"), code("n *= 7"), final("n"))
    run(provider, file=Path("a.png"), task_set="course")
    assert (len(list(Path("run").rglob("*.png"))), "base64" in stored_text()) == (1, False)
    run_zip.unpack(run_zip.pack(Path("run")), Path("back"), keep=False)
    sent = [each["messages"] for each in provider.requests]
    assert [call["messages"] for call in exported("back")] == sent
    assert "data:image/png" in json.dumps(sent[2])


@pytest.mark.slow
def test_a_picture_that_the_server_refused_is_not_logged_as_sent(provider):
    Image.new("RGB", (40, 30), "red").save("a.png")
    provider.script(refusal(400, "This model does not support image input"), final("6 * 7"))
    run(provider, file=Path("a.png"))
    assert [call["messages"] for call in exported()] == [provider.requests[1]["messages"]]


@pytest.mark.slow
def test_the_log_grows_with_the_steps_and_not_with_their_square(provider):
    sizes = {}
    for steps in (20, 60):
        replies = [code(f"print('page {n} ' * 1000)") for n in range(steps - 1)]
        provider.script(*replies, final("6 * 7"))
        provider.requests.clear()
        run(provider, f"run{steps}", max_steps=100)
        sizes[steps] = sum(path.stat().st_size for path in Path(f"run{steps}/calls").glob("*.*"))
        sent = [each["messages"] for each in provider.requests]
        assert [call["messages"] for call in exported(f"run{steps}")] == sent
    assert sizes[60] < 3.5 * sizes[20]


def test_tasks_share_one_copy_of_the_system_prompt(provider):
    tasks = TaskSet("mine", [Task(str(n), f"How many {n}?") for n in range(3)])
    run_tasks(Path("run"), tasks, Solver(AgentConfig(model="test", base_url=provider.url)))
    assert stored_text().count(provider.requests[0]["messages"][0]["content"][:30]) == 1


def test_each_call_is_there_once_after_pauses_and_a_torn_line(provider):
    provider.script(code("n = 6"), NO_CREDIT, code("n *= 7"), DRAFT, NO_CREDIT, "42")
    for _ in range(3):
        stored = run(provider)
        with next(Path("run/calls").glob("*.jsonl")).open("ab") as file:
            file.write(b'{"purpose": "st')
    answered = [provider.requests[n]["messages"] for n in (0, 2, 3, 5)]
    assert [call["messages"] for call in exported()] == answered
    assert (stored.results["a"].calls, audit(stored)) == ([1, 2, 3, 4], {})


def test_the_calls_of_a_try_that_failed_are_kept_and_marked(provider):
    provider.script(code("n = 1"), *[refusal(400, "Filtered")] * 2, final("6 * 7"))
    stored = [run(provider) for _ in range(3)][-1]
    assert ([call["used"] for call in exported()], audit(stored)) == ([False, True], {})


def test_rescore_keeps_the_calls_and_adds_only_those_that_it_makes(provider):
    provider.script(DRAFT, "42")
    run(provider)
    assert main(["rescore", "run", "--out", "free"]) == 0
    assert main(["rescore", "run", "--out", "paid", *provider.flags]) == 0
    assert exported("free") == exported() == exported("paid")[:2]
    assert exported("paid")[2]["messages"] == provider.requests[2]["messages"]
    assert audit(read_run(Path("free"))) == audit(read_run(Path("paid"))) == {}


def test_no_secret_is_logged(provider):
    secrets = ["key-0123456789", "header-0123456789", "body-0123456789"]
    provider.script(f"Your keys are {secrets[0]} and {secrets[1]}.\n{code('n = 42')}", final("n"))
    stored = run(
        provider,
        api_key=secrets[0],
        extra_headers={"X-Key": f"Bearer {secrets[1]}"},
        extra_body={"token": secrets[2]},
    )
    assert [secret for secret in secrets if secret in stored_text()] == []
    assert audit(stored) == {}


def test_a_users_own_model_and_a_managed_agent_are_logged():
    helper = CodeAgent([], Scripted("<code>final_answer(42)</code>"), name="aide", description="?")
    model = Scripted(code("print(aide('Count.'))"), final("6 * 7"))
    GaiaAgent(model=model, managed_agents=[helper]).answer(
        "How many?", record=(log := CallsInMemory())
    )
    places = [(call["purpose"], call["step"]) for call in log.calls]
    assert places == [("step", 1), ("managed_agent", 1), ("step", 2)]
    assert [each["content"][0]["text"] for each in log.calls[2]["messages"]] == model.calls[1]


def test_a_worker_sends_each_message_once():
    model = MeteredModel(Scripted("Yes."), threading.Event(), record=(log := CallsInMemory()))
    turns = [message(("user", "assistant")[n % 2], f"{n:5}" * 2000) for n in range(30)]
    for count in range(1, 31):
        model.generate(turns[:count])
    assert len(pickle.dumps(log.calls)) < 1.1 * 30 * 10_000


@pytest.mark.parametrize("planted", ["../../secret.json", "0123456789abcdef"])
def test_a_log_from_someone_else_cannot_lead_to_other_files(provider, planted):
    run(provider)
    for path in (Path("run/secret.json"), Path("run/calls/shared/0123456789abcdef.json")):
        path.write_text('{"role": "user", "content": "private"}', encoding="utf-8")
    line = {"number": 1, "starts_like": None, "messages": [planted]}
    next(Path("run/calls").glob("*.jsonl")).write_text(json.dumps(line), encoding="utf-8")
    assert "private" not in str(exported())


def test_a_run_with_no_calls_says_so(capsys):
    shutil.copytree(ROOT / "tests/data/run_format_1/plain-1", "run")
    assert main(["export", "run", "--format", "chat"]) == 2
    assert "holds no model calls" in capsys.readouterr().err


def test_stored_calls_of_format_1_are_still_read():
    shutil.copytree(ROOT / "tests/data/run_format_1/with-calls", "run")
    first, second, last = exported()
    assert (first["reasoning"], first["served_model"]) == ("Six sevens.", "test-0301")
    assert second["messages"][:-2] == first["messages"]
    assert ("data:image/png" in str(first["messages"]), last["purpose"]) == (True, "format")
    assert main(["report", "run", "--html"]) == 0
