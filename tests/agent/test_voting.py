import threading
import time

import pytest
from smolagents import tool

from agent import AgentConfig, GaiaAgent, ModelError, ModelUnavailableError
from agent.postprocess.match import same_answer
from tests.helpers import Scripted, calls, code, final


def voted(*replies, **settings):
    model = Scripted(*replies)
    config = AgentConfig(answer_checks=False, format_pass="never", **settings)
    return GaiaAgent(config, model=model).answer("Which town?"), model


def says(*towns):
    return [final(repr(town)) if isinstance(town, str) else town for town in towns]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("St. Ives", "st ives", True),
        ("1,000", "1000.0", True),
        ("a, b", "A;B", True),
        ("a, b", "b, a", False),
        ("a, b", "ab", False),
        ("1.5", "$15", False),
    ],
)
def test_the_same_answer_in_either_order(one, other, same):
    assert same_answer(one, other) == same_answer(other, one) == same


@pytest.mark.parametrize(
    ("votes", "towns", "expected"),
    [
        (3, ["St. Ives", "st ives"], "St. Ives"),
        (3, ["Bath", "Ely", "ELY"], "Ely"),
        (5, ["Ely", "Bath", "Ely", "Ely"], "Ely"),
        (4, ["Ely", "UNKNOWN", "Ely"], "Ely"),
        (3, ["UNKNOWN", "UNKNOWN", "Ely"], "Ely"),
        (3, [OSError("down"), "Ely", "Ely"], "Ely"),
        (2, ["UNKNOWN", OSError("down")], "UNKNOWN"),
    ],
)
def test_it_stops_as_soon_as_the_majority_is_certain(votes, towns, expected):
    answer, model = voted(*says(*towns, "one too many"), votes=votes)
    assert (answer.final, answer.flags) == (expected, [])
    assert len(model.calls) == len(towns)
    assert answer.votes == [town if isinstance(town, str) else None for town in towns]


@pytest.mark.parametrize(
    ("checked", "expected"), [("Ely", "Ely"), ("York", "York"), ("UNKNOWN", "Bath")]
)
def test_with_no_majority_an_attempt_checks_the_point_with_its_tools(checked, expected):
    looks = "The register is the source.\n" + code("seen = 1\nprint('The register says Ely')")
    last = final("'Bath' if 'seen' in dir() else 'Wells'")
    check = code("print(read_file)"), *says(checked)
    answer, model = voted(*says("Bath"), looks, *says("Ely"), last, *check, votes=3)
    assert (answer.final, answer.flags) == (expected, ["no_majority"])
    assert answer.votes == ["Bath", "Ely", "Wells"]
    system, task = model.calls[4]
    assert system == model.calls[0][0]
    assert task.startswith("Which town?")
    assert all(text in task for text in ("Bath", "Wells", "is the source", "Output: The register"))
    assert "Ely" not in "".join(model.calls[3][1:])
    assert [step.attempt for step in answer.steps] == [1, 2, 2, 3, 0, 0]
    assert answer.input_tokens == sum(step.input_tokens for step in answer.steps) == 60
    assert answer.first_attempt.input_tokens == 10


def test_two_models_work_at_the_same_time_and_the_users_tool_runs_alone(provider):
    together, inside, overlaps = threading.Barrier(2, timeout=60), [], []

    @tool
    def slow() -> str:
        """Takes a moment."""
        inside.append(1)
        time.sleep(0.5)
        overlaps.append(len(inside))
        inside.pop()
        return "Ely"

    provider.script(lambda request: (together.wait(), calls("final_answer(slow())"))[1])
    settings = {"base_url": provider.url, "format_pass": "never"}
    agent = GaiaAgent(AgentConfig(**settings, vote_models="a,b"), tools=[slow])
    answer = agent.answer("Which town?")
    assert (answer.final, answer.votes, overlaps) == ("Ely", ["Ely", "Ely"], [1, 1])
    assert sorted(request["model"] for request in provider.requests) == ["a", "b"]
    assert [(step.attempt, step.input_tokens) for step in answer.steps] == [(1, 10), (2, 10)]
    assert {role: share.input_tokens for role, share in answer.shares.items()} == {"vote b": 10}


def test_a_check_that_fails_leaves_the_commonest_answer():
    answer, _ = voted(*says("Bath", "Ely", "Ely", "Wells"), OSError("down"), votes=4)
    assert answer.final == "Ely"


def test_a_limit_ends_the_vote():
    answer, _ = voted(*says("Bath", "Ely"), votes=5, token_limit=5)
    assert (answer.votes, answer.flags) == (["Bath"], ["vote_cut_short"])


@pytest.mark.parametrize(
    ("replies", "kind"),
    [
        ([code("print(1)"), OSError("down")], ModelError),
        ([*says("Ely"), ModelUnavailableError("No credit.")], ModelUnavailableError),
    ],
)
def test_a_failure_carries_every_attempts_cost(replies, kind):
    with pytest.raises(kind) as raised:
        voted(*replies, votes=3)
    assert (len(raised.value.steps), raised.value.input_tokens) == (1, 10)


def test_attempts_at_temperature_zero_are_not_copies(provider):
    config = AgentConfig(model="m", base_url=provider.url, votes=3, temperature=0)
    assert GaiaAgent(config)("How many?") == "42"
    assert sorted(request["temperature"] for request in provider.requests) == [0, 0.7]
