"""Make sense of a model's reply: drop its reasoning, and find the one block of code to run."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

MAX_BLOCKS = 10
_THINK = r"(?:think|thinking|reasoning)"
# A closing tag inside a string that is passed to a function is code, not the end of reasoning.
_REASONING_END = re.compile(rf"</{_THINK}>(?![^\n`<(]{{0,200}}[\"']\))", re.IGNORECASE)
_REASONING_START = re.compile(rf"(?:\A|\n)[ \t]{{0,8}}<{_THINK}>", re.IGNORECASE)
_OPENING = re.compile(
    r"(?P<tag><code>)|```(?P<language>python3?|py|tool_code|[\w+-]*(?=[ \t\r]*\n))", re.IGNORECASE
)
_CLOSING_FENCE = re.compile(r"^[ \t]*```|```[ \t\r]*$", re.MULTILINE)
_CUT_OFF_END = re.compile(r"(?:</(?:c(?:o(?:de?)?)?)?|\n<|\n`{1,2})\Z")
_OBSERVATION = re.compile(r"^\**(?:Observation|Calling tools)\**:", re.MULTILINE)
_FINAL_ANSWER = re.compile(
    r"(?:FINAL ANSWER|(?i:^[\s*#]{0,8}final answer))\**:\**((?s:.+))", re.MULTILINE
)
_PLAN = re.compile(r"(?i)\b(?:let me|let's|I(?:'ll| will| need| should| am going)|next step)\b")
_PYTHON = ("", "python", "python3", "py", "tool_code")


@dataclass(frozen=True)
class Reply:
    """A reply reduced to the prose before its code, and that code."""

    thought: str
    code: str | None
    is_cut_off: bool = False
    """Whether the limit on output ended the reply before its code was complete."""

    @property
    def is_only_a_plan(self) -> bool:
        return self.code is None and bool(_PLAN.search(self.thought))

    def __str__(self) -> str:
        block = "" if self.code is None else f"```python\n{self.code}\n```"
        return f"{self.thought}\n{block}".strip()


def drop_reasoning(text: str) -> str:
    """Remove `<think>` blocks, also when the template opened one or the token limit cut it off."""
    return _REASONING_START.split(_REASONING_END.split(text)[-1], maxsplit=1)[0].strip()


def parse_reply(text: str, finish_reason: str | None = None) -> Reply:
    """Keep the first block of code. Whatever follows it was written without seeing its output."""
    text = drop_reasoning(text)
    reply = _parse(text)
    if finish_reason != "length":
        return reply
    last_line = re.escape((reply.code or "").rpartition("\n")[2].strip())
    is_closed = reply.code and re.search(rf"{last_line}\s*(?:```|</code>)", text)
    return reply if is_closed else replace(reply, is_cut_off=True)


def _parse(text: str) -> Reply:
    # A quoted table in a bare fence, or `<code>df</code>` in a sentence, is not the code to run.
    blocks = list(islice(_blocks(text), MAX_BLOCKS))
    if block := next((block for block in blocks if block[2]), blocks[0] if blocks else None):
        start, code, _ = block
        if not _OBSERVATION.search(text, 0, start):
            return Reply(text[:start].strip(), code)
    text = _OBSERVATION.split(text, maxsplit=1)[0].strip()
    bare = text.removesuffix("</code>").removesuffix("```").strip()
    if unmarked := _tool_call(text) or (bare if _is_program(bare) else None):
        return Reply("", unmarked)
    if call := re.search(r"^final_answer\(.*\)", bare, re.MULTILINE):
        return Reply(bare[: call.start()].strip(), call[0])
    if (final := _FINAL_ANSWER.search(text)) and final[1].strip():
        return Reply(text[: final.start()].strip("* \n"), f"final_answer({final[1].strip()!r})")
    return Reply(text, None)


def _blocks(text: str) -> Iterator[tuple[int, str, bool]]:
    """Where each block that may be Python starts, its code, and whether it surely is."""
    position = 0
    while opening := _OPENING.search(text, position):
        rest = text[opening.end() :]
        if opening["tag"]:
            body = rest.partition("</code>")[0]
            inner = _OPENING.search(body)
            if (
                inner
                and (inner["tag"] or _CLOSING_FENCE.search(body, inner.end()))
                and not _is_program(body)
            ):
                position = opening.end()  # The tag was only mentioned, or it holds a fence.
                continue
        else:
            body = _fenced(rest)
        position = opening.end() + len(body) + len("```")
        code = textwrap.dedent(_trim(body)).strip()
        if code and (opening["language"] or "").lower() in _PYTHON:
            start = len(text[: opening.start()].rstrip().removesuffix("<code>"))
            marked = opening["language"] or (opening["tag"] and "\n" in body)
            yield start, code, bool(marked) or _is_program(code)


def _fenced(rest: str) -> str:
    """Up to the closing fence. A fence inside a Python string closes nothing."""
    bodies = [
        rest[: fence.start()]
        for fence, _ in zip(_CLOSING_FENCE.finditer(rest), range(5), strict=False)
    ]
    if bodies and ('"""' in bodies[0] or "'''" in bodies[0]):
        return next(filter(_is_program, bodies), bodies[0])
    return bodies[0] if bodies else rest


def _trim(body: str) -> str:
    """Remove what follows the code in a block that was never closed, or was marked twice."""
    cut = _CUT_OFF_END.sub("", _OBSERVATION.split(body)[0].rstrip())
    cut = re.sub(r"\A\s*<code>|</code>\Z", "", cut)
    return cut if _is_program(cut) or not _is_program(body) else body


def _is_program(text: str) -> bool:
    """Whether `text` is Python that does something. "Paris (France)" parses, but is not."""
    try:
        ast.parse(textwrap.dedent(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return bool(re.search(r"\w\(|\w ?= ?\S|^import ", text, re.MULTILINE))


def _tool_call(text: str) -> str | None:
    """Rewrite a native `<tool_call>` as the Python that it stands for."""
    try:
        call, _ = json.JSONDecoder().raw_decode(text.partition("<tool_call>")[2].strip())
        name, arguments = call["name"], call["arguments"]
        if isinstance(arguments, str):
            arguments = json.loads(arguments)
        if name.startswith(("python", "code")):
            return str(arguments["code"])
        listed = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return f"{name}({listed})"
