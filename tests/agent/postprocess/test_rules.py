"""strip_answer and coerce_answer."""

import json
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from itertools import count

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent import coerce_answer, strip_answer
from tests.helpers import ROOT

# Model-labelled.
LINES = (ROOT / "tests/data/formatting_cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


def formatted(question, raw):
    return coerce_answer(question, strip_answer(question, raw))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(case):
    assert formatted(case["question"], case["raw"]) == case["expected"]
    assert formatted(case["question"], case["expected"]) == case["expected"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (6 / 2, "3"),
        (0.1 + 0.2, "0.3"),
        (sum([0.1] * 1000), "100"),
        (1 / 3, "0.3333333333333333"),
        (1234567890.12, "1234567890.12"),
        (-0.0, "0"),
        (1e21, "1" + "0" * 21),
        (1e-7, "0.0000001"),
        (float("nan"), ""),
        (None, ""),
        (True, "True"),
        (b"otter", "otter"),
        (Decimal("1.50"), "1.50"),
        (Fraction(2, 3), "2/3"),
        (date(2024, 2, 29), "2024-02-29"),
        (datetime(2024, 2, 29), "2024-02-29"),
        (["x", "y"], "x, y"),
        ((1, 2.0), "1, 2"),
        ({10, 9, 100}, "9, 10, 100"),
        ({"b": 1, "a": 2}.keys(), "b, a"),
        (range(3), "0, 1, 2"),
        ({"answer": 7}, "7"),
        (np.int64(2), "2"),
        (np.float32(0.1), "0.1"),
        (np.str_("elm"), "elm"),
        (np.array(5), "5"),
        (np.array([[4.0]]), "4"),
        ([np.int64(2), np.float64(2.5)], "2, 2.5"),
        (np.datetime64("2024-02-29"), "2024-02-29"),
        (pd.DataFrame({"total": [12.0]}), "12"),
        (pd.DataFrame({"town": ["Arden", "Bexley"]}), "Arden, Bexley"),
        (pd.Series([3], index=["sum"]), "3"),
        (pd.Timestamp("2024-02-29"), "2024-02-29"),
        (pd.NA, ""),
    ],
    ids=lambda value: type(value).__name__,
)
def test_python_values(value, expected):
    assert strip_answer("What is it?", value) == expected


def test_values_that_cannot_simply_be_printed():
    class Unprintable:
        def __str__(self):
            raise RuntimeError

    loop = []
    loop.append(loop)
    assert strip_answer("", 10**5000) == "1" + "0" * 5000
    assert strip_answer("", Unprintable()) == ""
    assert strip_answer("", loop) == "..."
    assert strip_answer("", count()).startswith("0, 1, 2")


@pytest.mark.parametrize(
    ("question", "raw", "expected"),
    [
        ("Is the door open?", False, "No"),
        ("Is the door open?", np.True_, "Yes"),
        ("Is 5 greater than or equal to 4?", True, "Yes"),
        ("In the attached plan, is the door open?", "true", "Yes"),
        ("Is it true or false that the door is open?", False, "False"),
        ("Is the door open? Answer in lowercase.", "yes", "yes"),
        ("Is the door open? If so, who opened it?", "Yes, Ada", "Yes, Ada"),
        ("Did he live at No. 5 or No. 7?", "No. 5", "No. 5"),
        ("What is the fare, to two decimal places?", 4.5, "4.50"),
        ("What is the fare, to two decimal places?", 4.567, "4.567"),
        ("How many days apart are they?", date(2024, 3, 1) - date(2024, 2, 1), "29"),
        ("List the codes separated by a pipe character.", ["a", "b"], "a|b"),
        ("List the stops, one per line.", ["Elm", "Oak"], "Elm\nOak"),
        ("Give the ids as a Python list.", [1, 2], "[1, 2]"),
        ("Give a comma-separated list with no whitespace.", "a, b", "a,b"),
        ("List them, comma separated. Do not put any blanks between them.", "a, b", "a,b"),
        ("List them, comma separated. Spaces are not allowed.", "a, b", "a,b"),
        ("List them, comma separated, with no units and a space after each.", "a,b", "a, b"),
        ("Give a comma-separated list of the totals.", "1,200, 3,400", "1,200, 3,400"),
        ("Give a comma-separated list.", "1,3-butadiene,ethanol", "1,3-butadiene, ethanol"),
        ("Give a comma-separated list of points.", "(1,2),(3,4)", "(1,2), (3,4)"),
        ("Give a comma-separated list.", "- rye\n- oats", "rye, oats"),
        ("Give a comma-separated list.", "a, b, c, d, e.", "a, b, c, d, e"),
        ("The comma-separated file lists sales. What is the total?", "1,200", "1200"),
        ("The file is a comma-separated list of sales. What is the total?", "12,450", "12450"),
        ("What is the sum of the following comma-separated numbers: 900, 304?", "1,204", "1204"),
        ("The map is in miles. How long is it in kilometres?", "9 miles", "9 miles"),
        ("Which show is longest in minutes?", "60 Minutes", "60 Minutes"),
        ('The song "How Many Roads" is on which album?', "Seven", "Seven"),
        ("How many degrees did it change?", "minus five", "minus five"),
        ("What is the density? Use a comma as the decimal separator.", "1,250", "1,250"),
        ("What was the price? Don't forget the dollar sign.", "$45.10", "$45.10"),
        ("What share failed? A percent sign is required.", "12%", "12%"),
        ("Which rows have no blanks? Give a comma separated list.", "2, 5", "2, 5"),
        ("List them. The list must contain no spaces.", "2, 5", "2,5"),
        ("How many lanes are there? Do not use digits.", "six", "six"),
        ("How many lanes? Answer in a full sentence.", "There are 6.", "There are 6."),
        ("How many litres remain? Use the format X.X", "12.0", "12.0"),
        ("He got a long sentence. In which city?", "Leeds.", "Leeds"),
        ("Which pages mention the comet?", "112,245", "112,245"),
        ("Quelle est la longueur du pont ?", "2,500", "2,500"),
        ("What does the program print?", "1,234", "1,234"),
        ("What did it cost? Do not include the currency symbol.", "$85", "85"),
        ("What did it cost? Format it like $1,234.56.", "$2,000.10", "$2,000.10"),
        ("What was the loss?", "-$1,200", "-1200"),
        ("How many kilometres is it?", "42 km", "42"),
        ("How many minutes does it take?", "3 hours", "3 hours"),
        ("How many thousand hours does it take?", "17 thousand", "17 thousand"),
        ("How many geese are there?", "There are twenty-one geese.", "There are twenty-one geese"),
        ("How many geese are there?", "two hundred", "two hundred"),
        ("How many geese are there?", "half a dozen", "half a dozen"),
        ("How many geese are there?", "There aren't 5 geese", "There aren't 5 geese"),
        ("How many errors are in the log?", "The log has 3 errors.", "3"),
        ("How many bridges were built?", "Work began in 1926", "Work began in 1926"),
        ("How many flew?", "Apollo 11 flew alone", "Apollo 11 flew alone"),
        ("Which film is in the box?", "12 Monkeys", "12 Monkeys"),
        ("What is the song called?", "The Answer Is Love", "The Answer Is Love"),
        ("Which method runs first?", "__init__", "__init__"),
        ("Which option is right?", "B.", "B"),
        ("Who wrote it?", "Hale, P.", "Hale, P."),
        ("What is the total?", "**Final answer: 42**", "42"),
        ("What is the total?", "So:\n\\boxed{1{,}200}", "1200"),
    ],
)
def test_the_question_decides(question, raw, expected):
    assert formatted(question, raw) == expected


PIECES = [
    *"\"'`*.,;:[](){}$%- \n0175a\u200b\u2212\u0301",
    "Answer:",
    "final answer:",
    "\\boxed{",
    "</think>",
]
PIECES += [
    "<think>",
    "<answer>",
    "</answer>",
    "```",
    "yes",
    "No",
    "two",
    "km",
    "Inc",
    "Source:",
    "000",
]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
QUESTIONS = st.sampled_from([case["question"] for case in CASES]) | st.text()
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.decimals() | st.binary() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=5,
)


@given(QUESTIONS, TEXTS | VALUES)
def test_nothing_raises_and_a_second_pass_changes_nothing(question, raw):
    stripped = strip_answer(question, raw)
    assert strip_answer(question, stripped) == stripped
    once = coerce_answer(question, stripped)
    assert formatted(question, once) == once


@given(QUESTIONS, st.from_regex(r"-?[0-9]{1,30}(\.[0-9]{0,5}[1-9])?", fullmatch=True))
def test_plain_digits_are_never_touched(question, digits):
    assert formatted(question, digits) == digits
