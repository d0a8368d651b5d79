"""What the model is shown of the steps so far.

smolagents' own history sends each block of code twice, and grows without end. Here old output is
shortened, in a few large moves: between them each prompt starts with the one before it, which is
what lets a server reuse its work.
"""

from collections.abc import Callable, Iterator

from smolagents import ActionStep, ChatMessage, PlanningStep, TaskStep
from smolagents.memory import AgentMemory

from agent.models.messages import message, text_of
from agent.prompts import Prompt, render

MAX_PICTURES = 5  # In one request. Some providers take no more.
WHOLE_OBSERVATIONS = 5  # When the output in view would fill this many, a move is due.
KEPT = 2  # The latest steps, which a move leaves whole.
STUB_CHARS = 500
# Sizes are in bytes of UTF-8, which follow tokens across languages better than characters do.
BYTES_PER_TOKEN = 3
PICTURE_BYTES = 1000 * BYTES_PER_TOKEN

_PRINT_LESS = "Print less, or use the tool's part= or search=."
_STILL_THERE = "Your variables still hold it all."


class History:
    """`system(brief)` gives the system prompt, which is shorter when `brief`."""

    def __init__(self, prompt: Prompt, system: Callable[[bool], str]) -> None:
        self._prompt = prompt
        self._system = system
        self._room: float = float("inf")
        self._brief = False
        self._shortened = 0  # How many of the oldest steps have their output shortened,
        self._dropped = 0  # and how many are left out.

    def limit_to(self, size: float) -> None:
        self._room = min(self._room, size)

    def messages(self, memory: AgentMemory, last_words: str = "") -> list[ChatMessage]:
        """The conversation, with `last_words` at its end, in the room there is if that can be."""
        steps = [step for step in memory.steps if _is_taken(step)]
        in_view = sum(len(f"{step.observations}{step.error}") for step in steps[self._shortened :])
        if in_view > WHOLE_OBSERVATIONS * self._prompt.observation_chars:
            self._shortened = len(steps) - KEPT
        for cap in self._savings(len(steps)):
            messages = self._build(memory, cap, last_words)
            if size_of(messages) <= self._room:
                break
        return messages

    def _savings(self, steps: int) -> Iterator[int]:
        """Give up one thing after another, cheapest first. Yields the cap on recent output."""
        cap = self._prompt.observation_chars * 2
        yield cap
        self._shortened = max(self._shortened, steps - 1)
        yield cap
        self._brief = self._brief or len(self._system(False).encode()) > self._room / 2
        cap = max(int(self._room / 4), STUB_CHARS)
        yield cap
        while self._dropped < steps - 1:
            self._dropped = (self._dropped + steps) // 2
            yield cap
        self._brief = True
        yield cap
        yield STUB_CHARS

    def _build(self, memory: AgentMemory, cap: int, last_words: str) -> list[ChatMessage]:
        prompt, number = self._prompt, 0
        messages = [message("system", self._system(self._brief))]
        for step in memory.steps:
            if isinstance(step, TaskStep):
                messages.append(message("user", step.task, step.task_images))
            elif isinstance(step, PlanningStep) and step.plan and number >= self._dropped:
                _append(messages, prompt.plan)
                messages += [message("assistant", step.plan), message("user", prompt.after_plan)]
            elif _is_taken(step):
                number += 1
                if number == self._dropped:
                    _append(messages, render(prompt.steps_left_out, count=number))
                elif number > self._dropped:
                    messages.append(message("assistant", step.model_output))
                    messages.append(self._feedback(step, cap, is_old=number <= self._shortened))
        _drop_old_pictures(messages)
        if last_words:
            _append(messages, last_words)
        return messages

    def _feedback(self, step: ActionStep, cap: int, *, is_old: bool) -> ChatMessage:
        limit, advice = (STUB_CHARS, _STILL_THERE) if is_old else (cap, _PRINT_LESS)
        printed = shorten(step.observations or "", limit, advice)
        error = shorten(str(step.error or ""), limit, advice)
        text = render(self._prompt.observation, printed=printed, error=error)
        return message("user", text, None if is_old else step.observations_images)


def size_of(messages: list[ChatMessage]) -> int:
    return sum(
        len(text_of(each).encode(errors="replace")) + PICTURE_BYTES * (len(each.content) - 1)
        for each in messages
    )


def shorten(text: str, limit: int, advice: str = _PRINT_LESS) -> str:
    """Keep both ends of a long text: the start says what it is, and the end holds the result."""
    text = text.strip("\n")
    if len(text) <= limit:
        return text
    start, end = text[: limit * 2 // 3], text[-(limit // 3) :]
    return f"{start}\n[... {len(text) - limit:,} or more characters left out. {advice} ...]\n{end}"


def _is_taken(step: object) -> bool:
    return isinstance(step, ActionStep) and bool(step.model_output)


def _append(messages: list[ChatMessage], text: str) -> None:
    messages[-1].content[0]["text"] += f"\n\n{text}"


def _drop_old_pictures(messages: list[ChatMessage]) -> None:
    room = MAX_PICTURES
    for each in reversed(messages):
        del each.content[1 + room :]  # The text comes first, and then its pictures.
        room -= len(each.content) - 1
