"""Which changes a run goes on after."""

import json
import shutil
from pathlib import Path

import pytest

from agent import AgentConfig
from agent.core.tiers import TIERS, Tier
from agent.prompts import load_yaml
from cli.main import main
from eval.base.prices import cost_of
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.run_folder import read_run
from eval.tasks.task import load_task_set
from tests.helpers import ROOT, Provider, adds_up, write_tasks


@pytest.fixture
def evaluate(provider):
    provider.script(adds_up)
    write_tasks(Path("tasks.jsonl"), 3)

    def evaluate(*flags, tasks="tasks.jsonl", url=provider.url, out="run"):
        return main(["eval", tasks, "--out", out, "--model", "test", "--base-url", url, *flags])

    return evaluate


def changes():
    return [each["change"] for each in read_run(Path("run")).info.get("changes", [])]


def test_a_run_that_the_first_release_left_unfinished(evaluate, provider, capsys):
    shutil.copytree(ROOT / "tests/data/run_format_1/unfinished", "run")
    assert evaluate("--json") == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["correct"], summary["input_tokens"], len(provider.requests)) == (3, 40, 2)
    assert {"the prompt's text has changed", "max_steps was 15 and is now 40"} < set(changes())


def test_another_port_and_a_renamed_file_are_recorded_and_shown(evaluate, capsys):
    evaluate("--limit", "1"), evaluate(out="other")
    Path("tasks.jsonl").rename("exam.jsonl")
    moved = Provider()
    moved.script(adds_up)
    try:
        url = moved.url.replace("127.0.0.1", "localhost")
        assert [evaluate(tasks="exam.jsonl", url=url) for _ in range(2)] == [0, 0]
    finally:
        moved.close()
    assert [text.split()[0] for text in changes()] == ["base_url", "task_set"]
    for command in (["report", "run"], ["compare", "other", "run"]):
        capsys.readouterr()
        main(command)
        assert "Resumed after 1 task with a change: task_set was" in capsys.readouterr().out


def test_another_task_file_is_refused(evaluate, capsys):
    evaluate("--limit", "1")
    text = Path("tasks.jsonl").read_text(encoding="utf-8")
    Path("exam.jsonl").write_text(text.replace(': "t', ': "u'), encoding="utf-8")
    assert evaluate(tasks="exam.jsonl") == 2
    assert "task_set was" in capsys.readouterr().err


def test_only_the_users_own_part_of_the_prompt_must_stay(evaluate, monkeypatch):
    Path("mine.yaml").write_text("no_code: Write code.", encoding="utf-8")
    monkeypatch.setenv("GAIA_AGENT_PROMPT", "mine.yaml")
    evaluate("--limit", "1")
    reworded = {"repeated": "Try something else."}
    monkeypatch.setattr("agent.prompts.load_yaml", lambda name: load_yaml(name) | reworded)
    assert (evaluate("--limit", "2"), changes()) == (0, ["the prompt's text has changed"])
    Path("mine.yaml").write_text("no_code: Write some code.", encoding="utf-8")
    assert evaluate() == 2


def test_a_default_may_change_but_a_setting_may_not_be_dropped(evaluate, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_VOTES", "3")
    evaluate("--limit", "1")
    monkeypatch.setitem(TIERS, "full", Tier(max_steps=50))
    assert (evaluate("--limit", "2"), changes()) == (0, ["max_steps was 40 and is now 50"])
    monkeypatch.delenv("GAIA_AGENT_VOTES")
    assert evaluate() == 2


def test_each_model_of_a_run_keeps_its_own_prices(evaluate, provider):
    for limit, model, price in ((1, "cheap", 1), (3, "dear", 100)):
        config = AgentConfig(model=model, base_url=provider.url, input_price=price, output_price=0)
        tasks = load_task_set("tasks.jsonl", limit=limit)
        run_tasks(Path("run"), tasks, Solver(config), may_change={"model"})
    run = read_run(Path("run"))
    assert [result.model for result in run.attempts] == ["cheap", "dear", "dear"]
    assert cost_of(run.attempts, run.info) == pytest.approx((10 + 2000) / 1e6)


def test_extra_body_is_stored_as_digests_and_an_older_run_still_resumes(evaluate, monkeypatch):
    body, file = {"auth": ["KEY-1"], "top_k": 5}, Path("run/run.json")
    monkeypatch.setenv("GAIA_AGENT_EXTRA_BODY", json.dumps(body))
    evaluate("--limit", "1")
    info = json.loads(file.read_bytes())
    assert ("KEY-1" in str(info), info["config"]["extra_body"]["top_k"]) == (False, 5)
    info["config"]["extra_body"] = info["fingerprint"]["extra_body"] = body
    file.write_text(json.dumps(info), encoding="utf-8")
    assert (evaluate("--limit", "2"), changes()) == (0, [])
    monkeypatch.setenv("GAIA_AGENT_EXTRA_BODY", json.dumps(body | {"auth": ["KEY-2"]}))
    assert evaluate() == 2
