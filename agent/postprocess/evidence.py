"""Tell whether a final answer came from code, a text that the model saw, reasoning or a guess."""

import ast
import re
from decimal import Decimal
from itertools import permutations

from agent.postprocess.demands import demands
from agent.postprocess.values import as_number, asked_layout, dates_in, numbers_in, roundings
from agent.postprocess.vocabulary import words
from agent.postprocess.wording import affirmed, lower
from tools.base.settings import package_data

_WORDING = {
    name: rf"\b(?:{'|'.join(entries)})\b"
    for name, entries in package_data(__file__, "evidence.yaml").items()
}
_EXPLANATION_WORDS = 8  # A shorter thought only announces the answer.
_PUZZLE_WORDS = 15  # A shorter question cannot contain all the facts needed to answer it.
_MENTAL_DIGITS = 4  # Longer results of mental arithmetic are often wrong.
_RECENT_NUMBERS = 30
_ITEM_CHARS = 5  # Roughly the fewest characters that one counted item takes in a text.
_LARGEST_COUNT = 50  # The most items that a model can count reliably without code.


def is_seen(question: str, answer: str, evidence: str) -> bool:
    """Whether `answer`, or each of its items, is in the question or in the evidence."""
    if demands(question).yes_no:  # Yes or No is inferred from evidence, rarely quoted from it.
        return bool(evidence.strip())
    seen = f"{question}\n{evidence}"
    return (
        _appears(answer, seen)
        or _is_seen_date(question, answer, seen)
        or all(_appears(part, seen) for part in re.split("[,;]", answer))
    )


def is_reasoned(question: str, answer: str, evidence: str, thought: str, code: str) -> bool:
    """Whether the model had something to work from, and does not say that it guessed.

    This does not check that a translation or a conclusion is right, because code cannot.
    """
    thought = "\n".join([thought, *re.findall(r"(?m)(?:^|\s)# (.*)", code)])
    # If the question itself is about guessing, "guess" in the thought is not an admission.
    if _admits_guess(thought) and not _has(question, "admits_guess"):
        return False
    number = as_number(answer)
    is_explained = len(words(thought)) >= _EXPLANATION_WORDS or "=" in thought
    if found := _findings(evidence):
        if number is None:
            return is_explained or len(found) > _EXPLANATION_WORDS
        uses_evidence = is_explained and bool(_terms(thought) & _terms(found))
        return uses_evidence or _is_one_step_away(number, question, found)
    if _has(question, "needs_source"):
        return False
    if _has(question, "asks_translation"):
        return True
    if number is not None and len(number.normalize().as_tuple().digits) > _MENTAL_DIGITS:
        return False
    if re.search(r"[A-Z][a-z]+ [A-Z][a-z]", answer):  # Reasoning alone cannot give a new name.
        return False
    holds_facts = len(words(question)) >= _PUZZLE_WORDS or len(numbers_in(question)) > 1
    return holds_facts and is_explained and ("=" in thought or _has(thought, "inference"))


def _has(text: str, wording: str) -> bool:
    return bool(re.search(_WORDING[wording], lower(text)))


def _admits_guess(thought: str) -> bool:
    if _has(thought, "found_nothing") and _has(thought, "unsure"):
        return True
    return any(
        affirmed(_WORDING["admits_guess"], lower(sentence))
        and not affirmed(_WORDING["checked_guess"], lower(sentence))
        for sentence in re.split(r"(?<=[.!?])\s|\n", thought)
    )


def _findings(evidence: str) -> str:
    """The evidence without the lines that report a failure."""
    lines = [line for line in evidence.splitlines() if re.search(r"\w", line)]
    return "\n".join(
        line for line in lines if not re.match(rf"\W*{_WORDING['failure']}", lower(line))
    )


def _terms(text: str) -> set[str | Decimal]:
    """The numbers and longer words in `text`. Texts that share one are probably related."""
    return {*numbers_in(text), *(word for word in words(text) if len(word) > 4 or word.isdigit())}


def _is_one_step_away(number: Decimal, question: str, found: str) -> bool:
    """Whether `number` could be a count, a known number rewritten, or one operation's result."""
    decimals = max(-int(number.as_tuple().exponent), 0)
    if not decimals and 0 <= number <= min(len(found) // _ITEM_CHARS, _LARGEST_COUNT):
        return True
    digits = "".join(map(str, number.as_tuple().digits)).rstrip("0")
    if len(digits) > 3 and digits in re.sub(r"(?<=\d)\D(?=\d)", "", found):  # 1.234,5 or 12億34
        return True
    recent = numbers_in(found[-5000:])[-_RECENT_NUMBERS:]
    given = {value for value in [*recent, *numbers_in(question)[:10]] if 0 < abs(value) < 10**18}
    results = [sum(recent, Decimal(0))]
    results += [value.scaleb(power) for value in given for power in (-9, -6, -3, -2, 2, 3, 6, 9)]
    for a, b in permutations(given, 2):
        results += [a + b, a - b, a * b, a / b, 100 * a / b]
    return any(number in roundings(result, decimals) for result in results)


def is_typed_in(code: str) -> bool:
    """Whether the answer is a literal, not computed. `x = 7; final_answer(x)` counts as one."""
    tree = ast.parse(code)
    # Only top-level calls count: inside an `if` or a loop, the code chose the answer.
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
    """The value of a variable that is assigned once and used once. Otherwise `node` itself."""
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
