"""Reasons to send a final answer back. None of them knows the right answer."""

import ast
import re
from typing import Any

from agent.postprocess.coerce import coerce_answer
from agent.postprocess.dates import dates_in
from agent.postprocess.demands import demands
from agent.postprocess.format_pass import admits_defeat
from agent.postprocess.numbers import as_number, numbers_in, roundings
from agent.postprocess.strip import strip_answer
from agent.postprocess.vocabulary import words

_ONE_THING = re.compile(
    r"(?:^|, )(?:(?:in|on|at) )?(?:who (?:is|was)\b|what (?:is|was) the (?:\w+ )?name of"
    r"|(?:which|what) (?!is|was|are|were|do|did|of|two|three|four|five|people|children)"
    r"(?:\w+[^\Ws]) (?:is|was|has|had|\w+ed|sold)\b)"
)
_NAMED_THING = re.compile(r"(?:^|, )(?:(?:in|on|at) )?(?:who\b|which (\w+)|what \w+ the (?:\w+ )?name\b)")
_EXTREME = re.compile(r"\b(?:most|least|\w{3,}est)\b")
# Things that are commonly known by a number.
_NUMBERED = re.compile(
    r"\b(?:number|year|page|id|code|value|digit|integer|prime|line|row|column|room|floor|level|day"
    r"|week|month|hour|age|score|price|amount|figure|position|index|locker|platform|route|bus|of)s?\b"
)


def objection(question: str, value: Any, code: str, evidence: str) -> str | None:
    """Why `value`, which `code` passed to `final_answer`, is doubtful; None if it is not.

    `evidence` is all that the model has seen apart from the question: the attachment's
    preview and what its code printed.
    """
    return wrong_type(question, value) or _unsupported(question, value, code, evidence)


def wrong_type(question: str, value: Any) -> str | None:
    asked = demands(question)
    text = coerce_answer(question, strip_answer(question, value))
    if not text:
        return "The answer is empty."
    if admits_defeat(question, text):
        return None
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict) for item in items) and "{" in text:
        if not asked.keeps & {"brackets", "everything"} and not re.search("(?i)dict|json", question):
            return "That is a whole record. Give only the value that the question asks for."
    if asked.yes_no:
        verdict = words(text)[:1] in (["yes"], ["no"])
        return None if verdict else "The question asks for Yes or No."
    if isinstance(value, bool) and not re.search(r"(?i)true|false|bool|print|output|return|\?.+", question):
        return f"The question does not ask for {value}. Give the thing that it asks for."
    if asked.count and (len(items) > 1 or not numbers_in(text)):
        return "The question asks how many, so the answer is one number."
    if len(items) > 1 and not asked.separator and _ONE_THING.search(asked.request) and " and " not in asked.request:
        return "The question asks for one thing, and that is a list."
    named = _NAMED_THING.search(asked.request)
    if named and isinstance(items[0], int | float) and not asked.separator:
        thing = named[1]
        if not re.search(r"(?i)\b(?:number|id)\b(?! of)", question) and (not thing or (_EXTREME.search(asked.request) and not _NUMBERED.match(thing))):
            return f"The question asks for {f'the {thing}' if thing else 'a name'}, and that is a number."
    return None


def _unsupported(question: str, value: Any, code: str, evidence: str) -> str | None:
    text = coerce_answer(question, strip_answer(question, value))
    if not _is_literal(code) or admits_defeat(question, text):
        return None
    if demands(question).yes_no:  # A verdict is drawn from evidence, and seldom printed in it.
        supported = bool(evidence.strip())
    else:
        seen = f"{question}\n{evidence}"
        supported = _appears(text, seen) or all(_appears(part, seen) for part in re.split("[,;]", text))
    return None if supported else "You typed it in, but it is not in the question or in any output."


def _is_literal(code: str) -> bool:
    """Whether the model typed its answer rather than computed it: `x = 7; final_answer(x)` too."""
    tree = ast.parse(code)
    # A call inside an `if` or a loop was chosen by the code.
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Call(ast.Name("final_answer"), args, keywords)):
                argument = [*args, *(keyword.value for keyword in keywords)][0]
                calls = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id == "final_answer"]
                return len(calls) == 1 and _is_constant(_assigned(argument, tree))
    return False


def _assigned(node: ast.expr, tree: ast.Module) -> ast.expr:
    """What a name stands for, if it is only assigned once and then passed on."""
    if isinstance(node, ast.Name):
        uses = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id == node.id]
        for statement in tree.body:
            if isinstance(statement, ast.Assign) and statement.targets[0] in uses and len(uses) == 2:
                return statement.value
    return node


def _is_constant(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


def _appears(text: str, seen: str) -> bool:
    """Whether `text` is in `seen`, allowing for case, punctuation, rounding and a date's layout."""
    text = text.strip()
    if (number := as_number(text)) is not None:
        decimals = len(text.partition(".")[2])
        found = {*numbers_in(seen), *numbers_in(re.sub(r"[,-]", " ", seen))}
        return any(number in roundings(other, decimals) for other in found)
    if set(dates_in(text)) & set(dates_in(seen)):
        return True
    return f" {' '.join(words(text))} " in f" {' '.join(words(seen))} " or text in seen
