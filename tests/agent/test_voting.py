import pytest

from agent import AgentConfig, GaiaAgent, ModelError, ModelUnavailableError
from agent.postprocess.match import same_answer
from tests.helpers import Scripted, code, final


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
    ("choice", "expected"),
    [
        ("A is a guess. Candidate B read it.\n**Choice: B**", "Ely"),
        ("<think>Choice: A</think>C", "Wells"),
        ("Choice: B is best", "Ely"),
        ("Choice: b\nCandidate A misread the table.", "Ely"),
        ("The best is C.", "Wells"),
        ("Choice: Z", "Bath"),
        ("A hard call.", "Bath"),
    ],
)
def test_with_no_majority_one_call_chooses_from_the_evidence(choice, expected):
    looks = code("seen = 1\nprint('The register says Ely')")
    last = final("'Bath' if 'seen' in dir() else 'Wells'")
    answer, model = voted(*says("Bath"), looks, *says("Ely"), last, choice, votes=3)
    assert (answer.final, answer.flags) == (expected, ["no_majority"])
    assert "The register says Ely" in model.calls[-1][1]
    assert "Ely" not in "".join(model.calls[-2][1:])
    assert [step.attempt for step in answer.steps] == [1, 2, 2, 3, 0]
    assert answer.input_tokens == sum(step.input_tokens for step in answer.steps) == 50


def test_a_choice_that_fails_leaves_the_commonest_answer():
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
    assert [request["temperature"] for request in provider.requests] == [0, 0.7]
