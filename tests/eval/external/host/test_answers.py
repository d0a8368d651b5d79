from collections import namedtuple
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from types import SimpleNamespace as Object

import pandas
import pytest
from smolagents import ChatMessage

from eval.external.host.answers import answer_in

WHY = "I multiplied six by seven."
CALL = {"name": "final_answer", "args": {"x": "42"}}


@dataclass
class Outcome:
    reasoning: str
    answer: str


@pytest.mark.parametrize(
    "result",
    [
        {"steps": 3, "answer": "42"},
        {"Final Answer": "42", "answer": "a draft"},
        {"task_id": "t", "model_answer": "42", "reasoning_trace": WHY},
        {"input": "Q", "output": "42", "intermediate_steps": []},
        {"verdict": "42"},
        {"output": WHY, "extracted_answer": "42", "has_answer": True},
        {"question": "Q", "tool_output": WHY, "llm_output": "42"},
        Object(thought=WHY, prediction="42"),
        '```json\n{"reasoning": "so", "final_answer": "42"}\n```',
        [{"type": "text", "text": "42"}],
        [Object(type="ai", content="", tool_calls=[CALL]), Object(type="tool", content="Sent.")],
        {"query": "Q", "generation": "42"},
        (ChatMessage("assistant", "42"), WHY),
        {"answer": "", "messages": [("user", "Q"), ("ai", "42")]},
        {"messages": [{"role": "user", "content": "Q"}], "response": "42"},
        {"messages": [Object(type="ai", content="", tool_calls=[CALL])]},
        [{"role": "user", "content": "Q"}, {"role": "assistant", "content": "42"}],
        Object(content=[{"type": "thinking", "thinking": WHY}, {"type": "text", "text": "42"}]),
        Object(choices=[Object(message=Object(content="42"))]),
        Object(final_output=Outcome(WHY, "42")),
        ChatMessage("assistant", "42"),
        namedtuple("Pair", "why answer")("so", "42"),
        ("42", WHY),
        (WHY, "42"),
        ("42", "Step 1\nStep 2"),
        ("42", ["searched", "read"]),
        (["searched", "read"], "42"),
        ("42", 3, {"cost": 0.1}),
        ("42", None),
        (True, "42"),
        ({"answer": "42"}, [1, 2]),
    ],
)  # fmt: skip
def test_the_answer_is_taken_out(result):
    assert answer_in(result) == "42"


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        ((WHY, 42), 42),
        ((["a", "b"], WHY), ["a", "b"]),
        ((f"{WHY} FINAL ANSWER: 42", 3), f"{WHY} FINAL ANSWER: 42"),
        (("It is the city of Oslo.", WHY * 3), "It is the city of Oslo."),
        ({"answer": 0, "output": "x"}, 0),
        ({"answer": None, "steps": 3}, None),
    ],
)
def test_answers_of_other_kinds(result, answer):
    assert answer_in(result) == answer


@pytest.mark.parametrize(
    "result",
    [
        None, "", 4.5, Decimal(1), date(2020, 1, 2), [], ["a", "b"], {"a"}, (1, 2), ("a", "b", "c"),
        '{"a": 1}', "42",
        pandas.DataFrame({"text": ["a"]}),
    ],
)  # fmt: skip
def test_a_value_is_its_own_answer(result):
    assert answer_in(result) is result


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (Object(verdict="42"), "SimpleNamespace"),
        (Object(raw="42", tasks_output=[]), "SimpleNamespace"),
        ({"a": 1, "b": 2}, "dict with the keys a, b"),
        ({"messages": [("user", "Q")], "n": 1}, "dict with the keys messages"),
        ({"messages": [("user", "Q")]}, "dict with the keys messages"),
        (("42", "guessed"), "tuple in which more than one"),
        (iter("42"), "iterator"),
        ([Object(a=1)], "list"),
        ({"answer": None, "error": "No key"}, "this error: No key"),
    ],
)
def test_a_result_that_is_not_understood_is_an_error(result, words):
    with pytest.raises((TypeError, RuntimeError), match=words):
        answer_in(result)
