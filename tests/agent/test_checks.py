from pathlib import Path

import pytest
import yaml

from agent import AgentConfig, GaiaAgent
from agent.checks import objection
from tests.helpers import Scripted, code, final

COMPUTED = "final_answer(result)"
CASES = yaml.safe_load((Path(__file__).parents[1] / "data/answer_check_cases.yaml").read_bytes())


@pytest.mark.parametrize(
    ("question", "value", "words"),
    [
        ("How many rows are there?", None, "empty"),
        ("How many rows are there?", "many", "one number"),
        ("How many rows are there?", [3, 4], "one number"),
        ("How many rows are there?", True, "True"),
        ("Is the door open?", 3, "Yes or No"),
        ("Which farm has the most sheep?", {"farm": "Holm", "sheep": 9}, "record"),
        ("Which farm has the most sheep?", ["Holm", "Skerry"], "one thing"),
        ("Which farm has the most sheep?", 940, "farm"),
        ("Who won?", 3, "a name"),
    ],
)
def test_an_answer_of_the_wrong_type(question, value, words):
    assert words in objection(question, value, COMPUTED, "")


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many rows are there?", 0),
        ("How many rows are there?", "There are twelve rows."),
        ("How many rows are there?", "UNKNOWN"),
        ("Is the door open?", False),
        ("What does the program print?", True),
        ("Which year had the most rain?", 1987),
        ("Which farms have sheep?", ["Holm", "Skerry"]),
        ("How many of each? Give a comma-separated list.", [3, 4]),
        ("Give the totals as JSON.", {"a": 1}),
    ],
)
def test_an_answer_of_the_right_type(question, value):
    assert objection(question, value, COMPUTED, "") is None


@pytest.mark.parametrize(
    ("value", "source", "evidence", "doubted"),
    [
        (41, "final_answer(41)", "", True),
        (41, "x = 41\nfinal_answer(x)", "", True),
        (41, "final_answer(answer=41)", "1410 and 2.41", True),
        ("Holm", "final_answer('Holm')", "Stockholm", True),
        (["Holm", "Wick"], "final_answer(['Holm', 'Wick'])", "Holm", True),
        (41, "final_answer(40 + 1)", "", False),
        (41, "x = 40\nx += 1\nfinal_answer(x)", "", False),
        ([41], "x = []\nx.append(41)\nfinal_answer(x)", "", False),
        ("odd", "if 7 % 2:\n    final_answer('odd')\nfinal_answer('even')", "", False),
        (1200, "final_answer(1200)", "Total: $1,200.00", False),
        (41, "final_answer(41)", "7,41,200", False),
        (3.14, "final_answer(3.14)", "3.14159", False),
        (12, "final_answer(12)", "twelve geese", False),
        ("holm, wick", "final_answer('holm, wick')", "Wick and Holm", False),
        ("2024-02-29", "final_answer('2024-02-29')", "on 29 February 2024", False),
        ("富士山", "final_answer('富士山')", "一番高い山は富士山です", False),
        ("red", "final_answer('red')", "", False),
    ],
)
def test_a_literal_needs_a_source(value, source, evidence, doubted):
    assert bool(objection("What is on the red card?", value, source, evidence)) == doubted


@pytest.mark.parametrize(
    ("question", "value", "doubted"),
    [
        ("List the trees in alphabetical order.", ["oak", "Ash"], True),
        ("List them alphabetically, separated by semicolons.", "oak; ash", True),
        ("List the trees in reverse alphabetical order.", ["ash", "oak"], True),
        ("List the trees in alphabetical order.", ["ash", "Oak"], False),
        ("List the trees in alphabetical order.", ["Scots Elm", "Holm Oak"], False),
        ("List the trees in alphabetical order of their Latin names.", ["oak", "elm"], False),
        ("List the trees from north to south.", ["oak", "ash"], False),
        ("Which letters of the Greek alphabet are shown?", ["gamma", "delta"], False),
    ],
)
def test_a_list_that_is_not_in_the_order_asked_for(question, value, doubted):
    assert bool(objection(question, value, COMPUTED, "")) == doubted


def test_a_verdict_needs_some_evidence():
    assert objection("Is 91 prime?", "Yes", "final_answer('Yes')", "")
    assert not objection("Is 91 prime?", "No", "final_answer('No')", "[7, 13]")


def check(case, strict):
    source = case.get("code", f"final_answer({case['answer']!r})")
    seen, thought = case.get("seen", ""), case.get("thought", "")
    return objection(case["question"], case["answer"], source, seen, thought, strict=strict)


@pytest.mark.parametrize("name", CASES["accepted"])
def test_only_the_strict_check_doubts_a_reasoned_answer(name):
    assert check(CASES["accepted"][name], strict=False) is None
    assert check(CASES["accepted"][name], strict=True)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("name", CASES["sent_back"])
def test_a_guess_is_always_sent_back(name, strict):
    assert check(CASES["sent_back"][name], strict)


@pytest.mark.parametrize("seen", ["1e999 2e-999 0", "9" * 5000 + " 7", "0 0.0", "-5 5"])
def test_extreme_numbers_in_the_evidence(seen):
    assert objection("What is the total?", 4321.5, "final_answer(4321.5)", seen, strict=False)


@pytest.mark.parametrize(
    ("prompt", "thought", "flags"),
    [
        ("full", "Reiher is German for heron.", []),
        ("full", "I am guessing.", ["sent_back"]),
        ("compact", "Reiher is German for heron.", ["sent_back"]),
        ("strict.yaml", "Reiher is German for heron.", ["sent_back"]),
    ],
)
def test_the_prompt_and_the_thought_decide(prompt, thought, flags):
    Path("strict.yaml").write_text("strict_checks: true", encoding="utf-8")
    model = Scripted(
        code("print('Das Wappen zeigt einen Reiher.')"), f"{thought}\n{final(repr('heron'))}"
    )
    answer = GaiaAgent(AgentConfig(prompt=prompt), model=model).answer("Which bird is shown?")
    assert (answer.final, answer.flags) == ("heron", flags)
