"""`evaluate` and `load_run`."""

import asyncio
import sys
import threading
from pathlib import Path

import pandas
import pytest
from smolagents import CodeAgent, tool

from agent import AgentConfig, GaiaAgent
from eval import Task, evaluate, load_run, load_tasks
from tests.helpers import ROOT, Scripted, adds_up, final, start, write_tasks
from tools import InputError

TASKS = [{"question": "Which city?", "answer": "Oslo", "topic": "Maps", "cost": "low"}]


def test_the_frame_has_a_row_for_each_task_and_the_same_call_resumes(provider, tmp_path):
    provider.script(adds_up)
    config = AgentConfig(model="test", base_url=provider.url)
    tasks = write_tasks(tmp_path / "t.jsonl", 3)
    assert evaluate(tasks, config=config, out="run", id="t2").summary()["correct"] == 1
    run = evaluate(tasks, config=config, out="run", workers=2)
    frame = load_run("run").to_frame().set_index("task_id").sort_index()
    assert list(frame.answer) == ["2", "4", "6"]
    assert (frame.score.mean(), frame.input_tokens.sum(), len(provider.requests)) == (1, 30, 3)
    assert repr(run) == "<Run run: total=3, correct=3, errors=0, pending=0>"


def test_a_released_run_loads():
    folder = min((ROOT / "tests/data/run_format_1").rglob("run.json")).parent
    run = load_run(folder)
    assert list(run.to_frame().task_id) == [task.task_id for task in run.tasks] != []


@pytest.mark.parametrize("tasks", [TASKS, pandas.DataFrame(TASKS)])
def test_a_function_of_a_notebook_runs_while_its_event_loop_does(tasks):
    asked = []

    async def mine(question):
        asked.append(question)
        return "FINAL ANSWER: Oslo"

    async def cell():
        return evaluate(tasks, agent=mine)

    run = asyncio.run(cell())
    row = run.to_frame().iloc[0]
    assert (row.outcome, row.topic, row.task_cost) == ("right", "Maps", "low")
    assert (asked, run.folder) == (["Which city?"], Path("runs/tasks-mine"))


def test_tasks_keep_their_files():
    tasks = [task for task in load_tasks("sample") if task.file][:2]
    run = evaluate(tasks, agent=lambda question, file: Path(file).name, out="run")
    assert list(run.to_frame().raw) == [task.file.name for task in tasks]


def test_a_smolagents_agent_has_its_steps_and_tokens_recorded():
    model = Scripted("<code>print(7)</code>", "<code>final_answer('Oslo')</code>")
    agent = CodeAgent([], model, verbosity_level=-1)
    run = evaluate(TASKS, agent=agent, out="run")
    [result] = run.results.values()
    assert (result.answer, result.input_tokens, len(run.steps(result))) == ("Oslo", 20, 2)
    with pytest.raises(InputError, match="one question at a time"):
        evaluate(TASKS, agent=agent, workers=2)


def test_one_of_ours_keeps_its_model_and_gets_the_leak_guard():
    agent = GaiaAgent(AgentConfig(answer_checks=False), model=Scripted(final("'Oslo'")))
    run = evaluate(TASKS, agent=agent, out="run")
    assert (run.summary()["correct"], run.info["model"]) == (1, "scripted")
    assert (run.info["fingerprint"]["leak_guard"], agent.config.leak_guard) == (True, None)


def test_a_function_that_raises_or_hangs_costs_one_task():
    released = threading.Event()

    def mine(question):
        return released.wait(60) if question == "hang" else 1 / int(question)

    tasks = [Task(text, text) for text in ("hang", "0", "1")]
    frame = evaluate(tasks, agent=mine, config={"time_limit": 1}, out="run").to_frame()
    released.set()
    assert list(frame.stopped_by) == ["time_limit", "error", "final_answer"]


def test_a_budget_that_cannot_limit_an_agent_is_pointed_out(caplog):
    evaluate(TASKS, agent=lambda question: "Oslo", token_budget=10)
    assert "the budget cannot limit this agent" in caplog.text


def test_a_changed_function_does_not_resume_the_run():
    evaluate(TASKS, agent=lambda question: "Oslo", out="run")
    with pytest.raises(InputError, match="your agent's code has changed"):
        evaluate(TASKS, agent=lambda question: "Bergen", out="run")


@pytest.mark.parametrize("edit", ["PROMPT = 'Be long'", "def city(): return PROMPT and 'Bergen'"])
def test_a_changed_helper_or_prompt_does_not_resume_the_run(edit):
    notebook = {"__name__": "notebook"}
    exec("PROMPT = 'Be brief'\ndef city(): return PROMPT and 'Oslo'", notebook)
    exec("def ask(question): return city()", notebook)
    for _ in range(2):
        evaluate(TASKS, agent=notebook["ask"], out="run")
    exec(edit, notebook)
    with pytest.raises(InputError, match="code that your agent calls has changed"):
        evaluate(TASKS, agent=notebook["ask"], out="run")


def test_a_users_module_that_hides_ours_is_named():
    Path("tools.py").touch()
    with start("-c", "from eval import evaluate", command=[sys.executable]) as process:
        assert "tools.py hides gaia-agent's package `tools`" in process.communicate(timeout=60)[1]


def test_a_subclass_of_ours_gets_the_settings_and_its_tools_are_in_the_fingerprint(provider):
    @tool
    def city() -> str:
        """Name the city."""
        return "Oslo"

    first = city

    @tool
    def city() -> str:
        """Name the city."""
        return "Bergen"

    class Mine(GaiaAgent):
        def __init__(self, config):
            super().__init__(config, tools=[tools.pop(0)])

    tools = [first, first, city]
    provider.script(final("city()"))
    config = {"model": "test", "base_url": provider.url, "answer_checks": False}
    for _ in range(2):
        assert evaluate(TASKS, agent=Mine, config=config, out="run").summary()["correct"] == 1
    with pytest.raises(InputError, match="your agent's code has changed"):
        evaluate(TASKS, agent=Mine, config=config, out="run")
