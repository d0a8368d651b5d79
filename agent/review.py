"""Send a doubtful final answer back at most once, and keep it in case nothing better comes."""

from typing import Any

from agent.checks import objection, wrong_type
from agent.postprocess.defeat import admits_defeat
from agent.postprocess.strip import strip_answer


class Review:
    """One question's evidence so far, and the answer that was sent back, if one was."""

    def __init__(self, question: str, evidence: str = "") -> None:
        self.has_doubted = False
        self._question = question
        self._evidence = [evidence]
        self._first: Any = None

    def observe(self, printed: str) -> None:
        self._evidence.append(printed)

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
