"""Exercise 2: a time is put on the 24-hour clock when the question asks for that."""

import pytest

from agent import coerce_answer

ASKED = "When does the last ferry leave? Use the 24-hour clock."


def coerced(question, answer):
    result = coerce_answer(question, answer)
    assert type(result) is str, "coerce_answer must return a string."
    return result


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        (ASKED, "3:05 PM", "15:05"),
        (ASKED, "9:40 am", "09:40"),
        (ASKED, "12:30 AM", "00:30"),
        (ASKED, "12:00 PM", "12:00"),
        (ASKED, "9 p.m.", "21:00"),
        ("At what time did it start, in 24-hour format?", "The answer is 11:15pm.", "23:15"),
    ],
)
def test_a_time_is_converted(question, answer, expected):
    assert coerced(question, answer) == expected


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("When does the last ferry leave?", "3:05 PM"),
        ("When did the 24-hour race start?", "3:05 PM"),
        (ASKED, "15:05"),
        (ASKED, "7:15"),
        (ASKED, "13:05 PM"),
        (ASKED, "3:05 PM or 4:05 PM"),
    ],
)
def test_anything_doubtful_is_left_alone(question, answer):
    assert coerced(question, answer) == answer
