"""Make sense of a model's reply: drop its reasoning, and find the one block of code to run."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from agent.core.tool_calls import ToolCall, tool_call

MAX_BLOCKS = 10
_THINK = r"(?:\w{1,12}:)?(?:think|thinking|thought|reasoning)"
# A closing tag inside a string that is passed to a function is code, not the end of reasoning.
_REASONING_END = re.compile(
    rf"(?:</{_THINK}>|\[/THINK\]|<channel\|>)(?![^\n`<(]{{0,200}}[\"']\))", re.IGNORECASE
)
_REASONING_START = re.compile(
    rf"(?:\A|\n|(?<=[.!?]))[ \t]{{0,8}}(?:<{_THINK}>|\[THINK\]|<\|channel>thought)", re.IGNORECASE
)
# Tool calls that a server left as text: Qwen's, DeepSeek's DSML, MiniMax's and GLM's.
_MARK = r"(?:[|\uff5c]\s?DSML\s?[|\uff5c]\s?|\w+:)?"
_WRITTEN_CALL = re.compile(
    rf"<function=([\w.]+)>|<{_MARK}invoke name=\"([\w.]+)\">|<tool_call>([\w.]+)\s*(?=<arg_key>)"
)
_WRITTEN_ARGUMENT = re.compile(
    rf"<(?:parameter=|{_MARK}parameter name=\"|arg_key>)(\w+)(?:</arg_key>\s*<arg_value|[^<>]*)>"
    rf"(.*?)</(?:{_MARK}parameter|arg_value)>",
    re.DOTALL,
)
_CALLS_OPENING = re.compile(rf"<{_MARK}(?:tool|function)_calls?>\s*\Z")
_CALL_END = re.compile(rf"</(?:function|{_MARK}invoke|tool_call)>")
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
_DECLINES = re.compile(
    r"(?i)\bI(?: can(?:no|['\u2019])t| won['\u2019]t|(?: am|['\u2019]m) (?:not able|unable) to)"
    r" (?:help (?:with|you)|assist|comply)\b"
)
_PYTHON = ("", "python", "python3", "py", "tool_code")


@dataclass(frozen=True)
class ParsedReply:
    """A reply reduced to the prose before its code, and that code."""

    thought: str
    code: str | None
    fault: Literal["cut_off", "filtered", "bad_call"] | None = None
    """Why the code, if there is any, must not be run."""

    @property
    def is_only_a_plan(self) -> bool:
        return self.code is None and bool(_PLAN.search(self.thought))

    def __str__(self) -> str:
        block = "" if self.code is None else f"```python\n{self.code}\n```"
        return f"{self.thought}\n{block}".strip()


def drop_reasoning(text: str) -> str:
    """Remove `<think>` blocks, also when the template opened one or the token limit cut it off."""
    return _REASONING_START.split(_REASONING_END.split(text)[-1], maxsplit=1)[0].strip()


def parse_reply(
    text: str, finish_reason: str | None = None, calls: Sequence[ToolCall] = ()
) -> ParsedReply:
    """Keep the first tool call or block of code. What follows was written without its output."""
    text = drop_reasoning(text)
    reply = _of_call(text, calls[0]) if calls else _of_written_call(text) or _parse(text)
    if finish_reason == "content_filter":
        return replace(reply, fault="filtered")
    if finish_reason == "malformed_call" and reply.code is None:
        return ParsedReply(reply.thought or "(A call that could not be read.)", None, "bad_call")
    if finish_reason != "length" or (calls and reply.code):
        return reply
    last_line = re.escape((reply.code or "").rpartition("\n")[2].strip())
    closing = rf"{last_line}\s*(?:```|</code>|</{_MARK}parameter>)"
    return reply if reply.code and re.search(closing, text) else replace(reply, fault="cut_off")


def declines(text: str) -> bool:
    """Whether a reply opens with a refusal that its provider did not mark as one."""
    return bool(_DECLINES.search(text, 0, 100))


def invents_output(text: str) -> bool:
    """Whether a reply goes on to write the output of its own code."""
    return bool(_OBSERVATION.search(text))


def _of_call(notes: str, call: ToolCall) -> ParsedReply:
    if code := _code_of(call["name"], call["arguments"]):
        return ParsedReply(notes, code)
    shown = f"{call['name']}({str(call['arguments'])[:500]})"
    return ParsedReply(f"{notes}\n{shown}".strip(), None, "bad_call")


def _of_written_call(text: str) -> ParsedReply | None:
    """A call in tags, unless a block of code comes before it."""
    if not (found := _WRITTEN_CALL.search(text)) or _OPENING.search(text, 0, found.start()):
        return None
    inside = _CALL_END.split(text[found.end() :], maxsplit=1)[0]
    arguments = {
        name: value.strip("\n") if name == "code" else _as_value(value.strip())
        for name, value in _WRITTEN_ARGUMENT.findall(inside)
    }
    notes = _CALLS_OPENING.sub("", text[: found.start()]).strip()
    name = found[1] or found[2] or found[3]
    if not arguments and inside.strip().startswith("{"):
        return _of_call(notes, tool_call("", name, inside))
    return _of_call(notes, tool_call("", name, arguments))


def _as_value(text: str) -> Any:
    """Tags hold text, so `2` and `true` are read as JSON. `1.50` stays text, to keep its zero."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return text if isinstance(value, float) else value


def _code_of(name: str, arguments: Any) -> str | None:
    """The code of a call. A call of another function is rewritten as the Python it stands for."""
    name = name.rpartition(".")[2]
    if not (isinstance(arguments, dict) and name.isidentifier()):
        return None
    if not name.startswith(("python", "code")):
        return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"
    code = arguments.get("code")
    if not isinstance(code, str):
        return None
    return _parse(code).code if code.lstrip().startswith("```") else textwrap.dedent(code).strip()


def _parse(text: str) -> ParsedReply:
    # A quoted table in a bare fence, or `<code>df</code>` in a sentence, is not the code to run.
    blocks = list(islice(_blocks(text), MAX_BLOCKS))
    if block := next((block for block in blocks if block[2]), blocks[0] if blocks else None):
        start, code, _ = block
        if not _OBSERVATION.search(text, 0, start):
            return ParsedReply(text[:start].strip(), code)
    text = _OBSERVATION.split(text, maxsplit=1)[0].strip()
    bare = text.removesuffix("</code>").removesuffix("```").strip()
    if unmarked := _tool_call(text) or (bare if _is_program(bare) else None):
        return ParsedReply("", unmarked)
    if call := re.search(r"^final_answer\(.*\)", bare, re.MULTILINE):
        return ParsedReply(bare[: call.start()].strip(), call[0])
    if (final := _FINAL_ANSWER.search(text)) and final[1].strip():
        return ParsedReply(
            text[: final.start()].strip("* \n"), f"final_answer({final[1].strip()!r})"
        )
    return ParsedReply(text, None)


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
    """The code of a `<tool_call>` that holds JSON."""
    try:
        written, _ = json.JSONDecoder().raw_decode(text.partition("<tool_call>")[2].strip())
        call = tool_call("", written["name"], written["arguments"])
    except (ValueError, KeyError, TypeError):
        return None
    return _code_of(call["name"], call["arguments"])
