import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.models.base.replies import ParsedReply, parse_reply
from tests.helpers import code, final

QWEN = (
    "<tool_call>\n<function=python>\n<parameter=code>\n{}\n</parameter>\n</function>\n</tool_call>"
)
DSML = (
    '<|DSML|function_calls>\n<|DSML|invoke name="python">\n'
    '<|DSML|parameter name="code" string="true">{}</|DSML|parameter>\n</|DSML|invoke>'
).replace("|", "\uff5c")


@pytest.mark.parametrize(
    "reply",
    [
        "<code>\nfinal_answer(1)\n</code>",
        "Thought: done.\n<code>final_answer(1)</code>",
        "```python\nfinal_answer(1)\n```",
        "```py\r\nfinal_answer(1)\r\n```",
        "```python final_answer(1)```",
        "```\nfinal_answer(1)\n```",
        "  ```python\n  final_answer(1)\n  ```",
        "```python\nfinal_answer(1)",
        "```python\nfinal_answer(1)\n``",
        "<code>\nfinal_answer(1)\n</cod",
        "<code>\nfinal_answer(1)\n</code",
        "<code>\n```python\nfinal_answer(1)\n```\n</code>",
        "```python\n<code>final_answer(1)</code>\n```",
        "I will use a <code> block.\n<code>final_answer(1)</code>",
        "final_answer(1)",
        "It shows:\n```\nname | qty\n```\nSo:\n" + final(1),
        "I will use <code>df</code>.\n" + final(1),
        "Done.\nfinal_answer(1)",
        "The file is:\n```json\n{}\n```\nSo:\n" + final(1),
        "<think>I should use <code> tags.</think>" + final(1),
        f"<think>{final('0')}\nObservation: 0</think>\n{final(1)}",
        f"<thought>{final('0')}</thought>{final(1)}",
        f"<mm:think>{final('0')}</mm:think>{final(1)}",
        f"[THINK]{final('0')}[/THINK]{final(1)}",
        f"<|channel>thought\n{final('0')}<channel|>{final(1)}",
        f"<thought>{QWEN.format('final_answer(0)')}</thought>{QWEN.format('final_answer(1)')}",
        f"{final(1)}\n{QWEN.format('final_answer(7)')}",
        "<tool_call>python\n<arg_key>code</arg_key>\n<arg_value>final_answer(1)</arg_value>",
        '<m:tool_call><invoke name="python"><parameter name="code">final_answer(1)</parameter>',
        f"Perhaps:\n{final('0')}\n</think>\n{final(1)}",
        f"{final(1)}\nObservation: 7\n{final(7)}",
        "<code>final_answer(1)</code>\nObservation: 7\n<code>final_answer(7)</code>",
        "```python\nfinal_answer(1)\nObservation: 7\n" + final(7),
    ],
)
def test_one_block_is_found(reply):
    assert parse_reply(reply).code == "final_answer(1)"


@pytest.mark.parametrize(
    "source",
    [
        'print("Observation: none")',
        'text = """\n```\nfenced\n```\n"""\nprint(text)',
        'print("```")',
        'print("<code>a</code>")',
        'final_answer("<think>a</think>")',
    ],
)
def test_code_that_mentions_the_markup_is_whole(source):
    assert parse_reply(code(source)).code == source


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It adds up.\nFINAL ANSWER: 42", "final_answer('42')"),
        (
            '<tool_call>{"name": "read_file", "arguments": {"path": "a"}}</tool_call>',
            "read_file(path='a')",
        ),
        ("Let me think about it.", None),
        ("Paris (France)", None),
        ("To reach the final answer: first I read the file.", None),
        (f"I searched.\nObservation: 7\n{final(7)}", None),
        (f"<think>Cut off after {final(0)}", None),
        ("", None),
    ],
)
def test_replies_without_a_block(reply, expected):
    assert parse_reply(reply).code == expected


@pytest.mark.parametrize("form", [QWEN, DSML], ids=["Qwen", "DSML"])
def test_a_call_that_a_server_left_as_text(form):
    source = 'if 1 < 2:\n    print("""\n```python\n<b>\n```\n""")'
    whole = f"A note.\n{form.format(source)}"
    for reason in ("stop", "length"):
        assert parse_reply(whole, reason) == ParsedReply("A note.", source)
    assert parse_reply(whole[: whole.index("print")], "length").fault == "cut_off"


def test_a_written_call_of_another_function():
    reply = (
        "<function=visit_page><parameter=url>\na.example\n</parameter><parameter=part>2</parameter>"
    )
    assert parse_reply(reply).code == "visit_page(url='a.example', part=2)"


MARKUP = [
    "```",
    "python",
    "\n",
    "<code>",
    "</code>",
    "<think>",
    "</think>",
    "f(1)",
    "Observation:",
    '"""',
]


@given(
    st.text()
    | st.lists(st.sampled_from([*MARKUP, "<tool_call>", "[]", *QWEN.split()])).map("".join)
)
def test_any_reply_gives_code_or_none(reply):
    found = parse_reply(reply).code
    assert found is None or found.strip()


def test_a_draft_in_reasoning_that_opens_after_a_sentence_is_not_run():
    assert parse_reply(f"Let me see. <thought>{final(0)}", "length").code is None
