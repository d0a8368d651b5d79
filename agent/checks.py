"""When a final answer is sent back to the model. No check knows the right answer."""

import re
import unicodedata
from typing import Any

from agent.postprocess.coerce import coerce_answer
from agent.postprocess.demands import demands
from agent.postprocess.evidence import is_reasoned, is_seen, is_typed_in
from agent.postprocess.lists import asks_sorted, is_sorted_as_asked, split_items
from agent.postprocess.refusal import is_refusal
from agent.postprocess.strip import strip_answer
from agent.postprocess.values import dates_in, numbers_in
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
# "Answer: 42" or "my best answer so far is 42", up to the end of the sentence or the clause.
_STATED = re.compile(
    r"(?i:(?<!the )\banswer(?: so far)?\**:|\b(?:the|my|best|final) answer(?: so far)? is\b:?+)"
    r"[\s*]*+(?:probably |(?:most )?likely )?(.{1,200}?)"
    r"(?:(?<!\b[A-Z])(?<!\b[A-Z][a-z])\.\s|,? (?:but|because|although|though) |[.!]?$)",
    re.MULTILINE,
)


class AnswerCheck:
    """Sends a doubtful answer back at most once, and keeps it in case nothing better comes."""

    def __init__(self, question: str) -> None:
        self.has_doubted = False
        self.question = question
        self._evidence: list[str] = []
        self._first: Any = None

    def observe(self, shown: str) -> None:
        """Add to the evidence, which is all that the model has seen apart from the question."""
        self._evidence.append(shown)

    def observe_error(self, error: str) -> None:
        """An error can settle a yes-or-no question: "day is out of range" means "no such date".

        It is no evidence for other answers, since it may only repeat what the model typed.
        """
        if demands(self.question).yes_no:
            self._evidence += re.findall(r"(?m)^(?:Value|Assertion)Error\b.*", error)

    def doubt(
        self, value: Any, code: str, thought: str, *, saw_picture: bool, strict: bool
    ) -> str | None:
        """The reason to send `value` back, if there is one and nothing has been sent back yet."""
        if self.has_doubted:
            return None
        question, evidence = self.question, "\n".join(self._evidence)
        if saw_picture:  # What the model saw there is in no text.
            reason = wrong_type(question, value, "" if strict else thought)
        else:
            reason = objection(question, value, code, evidence, thought, strict=strict)
        self.has_doubted, self._first = bool(reason), value
        return reason

    def is_guess(self, value: Any, code: str) -> bool:
        """Whether `value` was typed in, and is in no text that the model has seen."""
        text, evidence = _as_text(self.question, value), "\n".join(self._evidence)
        is_answer = bool(text) and not is_refusal(self.question, text)
        return is_answer and is_typed_in(code) and not is_seen(self.question, text, evidence)

    def gives_up(self, value: Any) -> bool:
        return is_refusal(self.question, strip_answer(self.question, self.better_of(value)))

    def stated_in(self, notes: str) -> str | None:
        """The last answer that `notes` name. "The answer is in the table" names none."""
        question, evidence = self.question, "\n".join(self._evidence)
        for answer in reversed(_STATED.findall(notes)):
            is_prose = answer[0].islower() and not is_seen(question, answer, evidence)
            if not (is_prose or is_refusal(question, answer) or wrong_type(question, answer)):
                return str(answer).strip("* ")
        return None

    def better_of(self, value: Any) -> Any:
        """`value`, unless it is worse than the answer that was sent back."""
        if not self.has_doubted:
            return value
        question, text = self.question, strip_answer(self.question, value)
        is_worse = wrong_type(question, value) and not wrong_type(question, self._first)
        return self._first if is_worse or not text or is_refusal(question, text) else value


def objection(
    question: str, value: Any, code: str, evidence: str, thought: str = "", *, strict: bool = True
) -> str | None:
    """Why `value`, which `code` passed to `final_answer`, is doubtful; None if it is not.

    `evidence` is the attachment's preview and what the model's code printed. A small model
    often invents an answer, so the `strict` check wants a typed one to be in that text. A strong
    model also translates, counts and concludes, so otherwise only a bare guess is sent back.
    """
    context = "" if strict else f"{thought}\n{evidence}"
    if reason := wrong_type(question, value, context) or _out_of_order(question, value, strict):
        return reason
    text = _as_text(question, value)
    if not is_typed_in(code) or is_refusal(question, text) or is_seen(question, text, evidence):
        return None
    if not strict and is_reasoned(question, text, evidence, thought, code):
        return None
    return "You typed it in, but it is not in the question or in any output."


def wrong_type(question: str, value: Any, context: str = "") -> str | None:
    """A number counts as a name if `context` uses it as one, as in "platform 4"."""
    asked = demands(question)
    text = _as_text(question, value)
    items = value if isinstance(value, list) else [value]
    if not text:
        return "The answer is empty."
    if is_refusal(question, text) or asked.keeps & {"brackets", "everything"}:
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
        winner = _THE_WINNER.search(asked.request)
        if winner and not _is_label(winner[1], text, context):
            return f"The question asks which {winner[1]}, and that is a number."
    return None


def _out_of_order(question: str, value: Any, strict: bool) -> str | None:
    """It is sent back, since only the model knows what the items should be sorted by."""
    separator = demands(question).separator or ","
    items = split_items(_as_text(question, value), separator[0])
    if len(items) < 2 or not wants(question, "alphabeti") or not asks_sorted(question):
        return None
    forms = [items, [item.rpartition(" ")[2] for item in items]]  # The second is by surname.
    forms += [] if strict else [list(map(_sort_form, form)) for form in forms]
    if any(is_sorted_as_asked(question, form) for form in forms):
        return None
    return "The question asks for alphabetical order. Use sorted([...])."


def _sort_form(item: str) -> str:
    """The item as an index sorts it: "The Étang" comes under E."""
    bare = re.sub(r"(?i)^(?:the|an?) ", "", unicodedata.normalize("NFKD", item))
    return "".join(filter(str.isalnum, bare))


def _is_label(noun: str, number: str, context: str) -> bool:
    return bool(
        re.search(rf"(?i)\b{noun}\W{{1,3}}(?:no\. |number )?{re.escape(number)}\b", context)
    )


def _as_text(question: str, value: Any) -> str:
    return coerce_answer(question, strip_answer(question, value))
