"""Exercise 6: a small agent of your own works, and was compared with ours."""

import runpy

import pytest

from eval.report.compare import compare, read_runs
from tests.helpers import Scripted, code, final

MAX_CALLS = 10
QUESTION = "What is the largest prime below 1,000?"


@pytest.fixture
def make_agent(handed_in):
    names = runpy.run_path(str(handed_in("my_agent.py")))
    assert "MyAgent" in names, "homework/my_agent.py must define the class MyAgent."
    return names["MyAgent"]


def test_the_loop_is_your_own(make_agent):
    agent = make_agent(Scripted(final("1")))
    parts = [agent, *vars(agent).values()]
    kinds = {kind.__name__ for part in parts for kind in type(part).__mro__}
    assert "MultiStepAgent" not in kinds, "Write the loop yourself, without a ready-made agent."


def test_it_runs_the_models_code_and_returns_the_answer(make_agent):
    model = Scripted(f"I will compute it.\n{final('1000 - 3')}")
    assert str(make_agent(model)(QUESTION)) == "997"
    assert QUESTION in "\n".join(model.calls[0]), "Send the question to the model."
    assert "final_answer" in "\n".join(model.calls[0]), "Tell the model how to answer."


def test_the_model_sees_output_and_errors_and_variables_last(make_agent):
    model = Scripted(code("n = 31 * 32\nprint(n)"), code("n / 0"), "No code.", final("n + 5"))
    assert str(make_agent(model)(QUESTION)) == "997"
    assert "992" in model.calls[1][-1], "Send the model what its code printed."
    assert "ZeroDivisionError" in model.calls[2][-1], "Send the model its code's error."


def test_it_gives_up_in_time_and_starts_each_question_fresh(make_agent):
    model = Scripted(*[code("print(1)")] * MAX_CALLS, final("'too late'"))
    agent = make_agent(model)
    assert agent(QUESTION) == "UNKNOWN", f"Return UNKNOWN after {MAX_CALLS} calls at most."
    agent("What is 1?")
    assert QUESTION not in "\n".join(model.calls[-1]), "Start each question with no history."


def test_the_write_up_matches_the_runs(handed_in, check_write_up):
    runs = read_runs([handed_in("agents/ours"), handed_in("agents/mine")])
    own = ["agent" in run.info for run in runs]
    assert own == [False, True], "Make homework/agents/mine with --agent, and ours without."
    assert runs[0].info["model"] == runs[1].info["model"], "Run both with the same model."
    check_write_up(compare(runs), "agents.yaml")
