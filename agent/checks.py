"""When a final answer is sent back to the model. No check knows the right answer."""

import ast
import re
from typing import Any

from agent.postprocess.coerce import coerce_answer
from agent.postprocess.dates import asked_layout, dates_in
from agent.postprocess.defeat import admits_defeat
from agent.postprocess.demands import demands
from agent.postprocess.lists import asks_sorted, is_sorted_as_asked, split_items
from agent.postprocess.numbers import as_number, numbers_in, roundings
from agent.postprocess.strip import strip_answer
from agent.postprocess.vocabulary import words
from agent.postprocess.wording import wants

_OPENING = r"(?:^|, )(?:(?:in|on|at) )?"
# "Who was…", "How much…", "What is the total…", "Which farm has…"
_ONE_THING = re.compile(
    rf"{_OPENING}(?:who (?:is|was)\b|how much\b"
    r"|what (?:is|was) the (?:\w+ )?(?:name of|total|sum|mean|average|maximum|minimum)\b"
    r"|(?:which|what) (?!are|were|people|children)\w+[^\Ws] (?:is|was|has|had|\w+ed)\b)"
    r"(?!.* (?:and|each|per) )"
)
_A_NAME = re.compile(rf"{_OPENING}(?:who\b|name the (?!number|year)|what \w+ the (?:\w+ )?name\b)")
# "Which farm has the most…", unless the thing is commonly known by a number.
_THE_WINNER = re.compile(
    rf"{_OPENING}which (?!(?:number|year|page|code|value|digit|integer|prime|line|row|column|room"
    r"|floor|level|day|week|month|hour|age|score|price|amount|position|route|bus|of)s?\b)"
    r"(\w+).*\b(?:most|least|\w{3,}est)\b"
)


class AnswerCheck:
    """Sends a doubtful answer back at most once, and keeps it in case nothing better comes."""

    def __init__(self, question: str) -> None:
        self.has_doubted = False
        self._question = question
        self._evidence: list[str] = []
        self._first: Any = None

    def observe(self, shown: str) -> None:
        """Add to the evidence, which is all that the model has seen apart from the question."""
        self._evidence.append(shown)

    def doubt(self, value: Any, code: str, *, saw_picture: bool) -> str | None:
        """The reason to send `value` back, if there is one and nothing has been sent back yet."""
        if self.has_doubted:
            return None
        if saw_picture:  # What the model saw there is in no text.
            reason = wrong_type(self._question, value)
        else:
            reason = objection(self._question, value, code, "\n".join(self._evidence))
        self.has_doubted, self._first = bool(reason), value
        return reason

    def better_of(self, value: Any) -> Any:
        """`value`, unless it is worse than the answer that was sent back."""
        if not self.has_doubted:
            return value
        question, text = self._question, strip_answer(self._question, value)
        is_worse = wrong_type(question, value) and not wrong_type(question, self._first)
        return self._first if is_worse or not text or admits_defeat(question, text) else value


def objection(question: str, value: Any, code: str, evidence: str) -> str | None:
    """Why `value`, which `code` passed to `final_answer`, is doubtful; None if it is not.

    `evidence` is all that the model has seen apart from the question: the attachment's
    preview and what its code printed.
    """
    return (
        wrong_type(question, value)
        or _out_of_order(question, value)
        or _unsupported(question, value, code, evidence)
    )


def wrong_type(question: str, value: Any) -> str | None:
    asked = demands(question)
    text = coerce_answer(question, strip_answer(question, value))
    items = value if isinstance(value, list) else [value]
    if not text:
        return "The answer is empty."
    if admits_defeat(question, text) or asked.keeps & {"brackets", "everything"}:
        return None
    if isinstance(items[0], dict) and "{" in text and not re.search("(?i)dict|object", question):
        return "That is a whole record. Give only the value that the question asks for."
    if asked.yes_no:
        return None if words(text)[:1] in (["yes"], ["no"]) else "The question asks for Yes or No."
    if asked.separator:
        return None
    if isinstance(value, bool) and not re.search("(?i)true|false|bool|return|output", question):
        return f"The question does not ask for {value}. Give the thing that it asks for."
    if asked.count and (len(items) > 1 or not numbers_in(text) or dates_in(text)):
        return "The question asks how many, so the answer is one number."
    if re.search(rf"{_OPENING}(?:which|what) year\b", asked.request) and not numbers_in(text):
        return "The question asks for a year."
    if len(items) > 1 and _ONE_THING.search(asked.request):
        return "The question asks for one thing, and that is a list."
    if isinstance(value, int | float) and not re.search(r"(?i)\b(?:id|number(?! of))\b", question):
        if _A_NAME.search(asked.request):
            return "The question asks for a name, and that is a number."
        if winner := _THE_WINNER.search(asked.request):
            return f"The question asks which {winner[1]}, and that is a number."
    return None


def _out_of_order(question: str, value: Any) -> str | None:
    """It is sent back, since only the model knows what the items should be sorted by."""
    separator = demands(question).separator or ","
    items = split_items(coerce_answer(question, strip_answer(question, value)), separator[0])
    if len(items) < 2 or not wants(question, "alphabeti") or not asks_sorted(question):
        return None
    surnames = [item.rpartition(" ")[2] for item in items]
    if is_sorted_as_asked(question, items) or is_sorted_as_asked(question, surnames):
        return None
    return "The question asks for alphabetical order. Use sorted([...])."


def _unsupported(question: str, value: Any, code: str, evidence: str) -> str | None:
    text = coerce_answer(question, strip_answer(question, value))
    if not _is_literal(code) or admits_defeat(question, text):
        return None
    if demands(question).yes_no:  # A verdict is drawn from evidence, and seldom printed in it.
        supported = bool(evidence.strip())
    else:
        seen = f"{question}\n{evidence}"
        supported = (
            _appears(text, seen)
            or _is_seen_date(question, text, seen)
            or all(_appears(part, seen) for part in re.split("[,;]", text))
        )
    return None if supported else "You typed it in, but it is not in the question or in any output."


def _is_literal(code: str) -> bool:
    """Whether the model typed its answer rather than computed it: `x = 7; final_answer(x)` too."""
    tree = ast.parse(code)
    # A call inside an `if` or a loop was chosen by the code.
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Call(ast.Name("final_answer"), args, keywords)):
                arguments = [*args, *(keyword.value for keyword in keywords)]
                calls = [
                    n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id == "final_answer"
                ]
                return len(calls) == 1 and all(_is_constant(_assigned(a, tree)) for a in arguments)
    return False


def _assigned(node: ast.expr, tree: ast.Module) -> ast.expr:
    """What a name stands for, if it is only assigned once and then passed on."""
    if isinstance(node, ast.Name):
        uses = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id == node.id]
        for statement in tree.body:
            if (
                isinstance(statement, ast.Assign)
                and statement.targets[0] in uses
                and len(uses) == 2
            ):
                return statement.value
    return node


def _is_constant(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


def _is_seen_date(question: str, text: str, seen: str) -> bool:
    layout = asked_layout(question) or "%Y-%m-%d"
    return any(day in dates_in(text) or day.strftime(layout) == text for day in dates_in(seen))


def _appears(text: str, seen: str) -> bool:
    """Whether `text` is in `seen`, allowing for case, punctuation and rounding."""
    text = text.strip()
    if (number := as_number(text)) is not None:
        decimals = len(text.partition(".")[2])
        found = {*numbers_in(seen), *numbers_in(re.sub(r"[,-]", " ", seen))}
        return any(number in roundings(other, decimals) for other in found)
    return f" {' '.join(words(text))} " in f" {' '.join(words(seen))} " or text in seen
