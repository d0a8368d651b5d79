import pytest

from agent.checks import objection

COMPUTED = "final_answer(result)"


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
