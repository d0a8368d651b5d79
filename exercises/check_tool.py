"""Exercise 1: the agent has a tool `is_valid_isbn(isbn)`."""

import pytest

from agent import AgentConfig, GaiaAgent
from tests.helpers import Scripted, code, final

ISBNS = {
    "9780306406157": True,
    "978-0-306-40615-7": True,
    "978 0 306 40615 7": True,
    "9780306406158": False,
    "0-306-40615-2": True,
    "0-306-40615-3": False,
    "080442957X": True,
    "X804429570": False,
    "97803064061": False,
    "": False,
}


@pytest.fixture
def config(handed_in):
    return AgentConfig.load(handed_in("agent.yaml"), answer_checks=False, format_pass="never")


def test_the_model_is_told_what_the_tool_does(config):
    model = Scripted(final("1"))
    agent = GaiaAgent(config, model=model)
    agent("What is 1?")
    assert "is_valid_isbn" in model.calls[0][0], "homework/agent.yaml does not add the tool."
    assert "ISBN" in agent.tools["is_valid_isbn"].description.upper()


def test_generated_code_gets_the_right_results_from_it(config):
    calls = code(f"final_answer([is_valid_isbn(isbn) for isbn in {list(ISBNS)}])")
    answer = GaiaAgent(config, model=Scripted(calls)).answer("Which of these are valid?")
    assert not answer.steps[0].error
    assert dict(zip(ISBNS, answer.raw, strict=True)) == ISBNS
