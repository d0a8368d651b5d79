"""What the model is shown of the steps so far, and how that is fitted to its context.

smolagents' own history sends each block of code twice, and grows without limit. Here old output is
shortened, many steps at a time. At other steps the prompt only grows at its end, so that a
server can use its prompt cache.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from smolagents import ActionStep, ChatMessage, PlanningStep, TaskStep
from smolagents.memory import AgentMemory

from agent.models.messages import message, pictures_of, text_of
from agent.prompts import Prompt, render

MAX_PICTURES = 5  # The most pictures in one request. Some providers accept no more.
# Shorten old observations once the history holds this many full-size ones.
WHOLE_OBSERVATIONS = 5
KEPT = 2  # How many of the latest steps are not shortened when that happens.
STUB_CHARS = 500
HISTORY_TOKENS = 50_000
SHARE_AFTER_SHORTENING = 0.6  # Cut a full history to this share, to leave room for a few steps.
PROMPT_SHARE = 0.8  # The share of the context that the prompt may fill. The reply gets the rest.
# Sizes are in UTF-8 bytes, which predict token counts across languages better than characters do.
BYTES_PER_TOKEN = 3
PICTURE_BYTES = 1000 * BYTES_PER_TOKEN

_PRINT_LESS = "Print less, or use the tool's part= or search=."
_STILL_THERE = "Your variables still hold it all."


@dataclass(frozen=True)
class Sizes:
    observation: int
    """Characters of one step's output, and so of one part of a page."""
    preview: int
    """Characters of the attachment that are shown beside the question."""
    history: int
    """Bytes of all the steps together."""

    @classmethod
    def of(cls, prompt: Prompt, context: int | None) -> "Sizes":
        """Use the sizes that `prompt` sets, and derive the others from `context`, in tokens."""
        observation = prompt.observation_chars or _share(context, 0.3, 10_000, 24_000)
        if context:  # One observation may take about a fifth of a short context.
            observation = min(observation, context * 2 // 3)
        history = max(HISTORY_TOKENS * BYTES_PER_TOKEN, WHOLE_OBSERVATIONS * observation)
        return cls(
            observation,
            prompt.preview_chars or _share(context, 0.15, 2_000, 16_000),
            prompt.history_tokens * BYTES_PER_TOKEN if prompt.history_tokens else history,
        )


class History:
    """Builds the model's messages. `system(brief)` returns the full or the brief system prompt."""

    def __init__(self, prompt: Prompt, sizes: Sizes, system: Callable[[bool], str]) -> None:
        self.max_steps: int | None = None
        self._prompt = prompt
        self._sizes = sizes
        self._system = cache(system)
        self._accepted_size = math.inf
        self._brief = False
        self._shortened = 0  # How many of the oldest steps have their output shortened.
        self._dropped = 0  # How many of the oldest steps are left out.

    def messages(self, memory: AgentMemory, context: int | None) -> list[ChatMessage]:
        """Return the conversation, shortened to fit `context` tokens if that is possible."""
        steps = [step for step in memory.steps if _is_taken(step)]
        in_view = sum(len(f"{step.observations}{step.error}") for step in steps[self._shortened :])
        if in_view > WHOLE_OBSERVATIONS * self._sizes.observation:
            self._shortened = len(steps) - KEPT
        room = min(self._accepted_size, (context or math.inf) * BYTES_PER_TOKEN * PROMPT_SHARE)
        for_steps: float = self._sizes.history
        for cap in self._savings(len(steps), room):
            messages = self._build(memory, cap)
            steps_fit = self._dropped >= len(steps) - 1 or size_of(messages[2:]) <= for_steps
            if steps_fit and size_of(messages) <= room:
                break
            for_steps = self._sizes.history * SHARE_AFTER_SHORTENING
        return messages

    def shrink(self, refused: list[ChatMessage], refusal: str) -> None:
        """Lower the size limit after a server refused a prompt, using the numbers in its error."""
        named = re.findall(r"(?<![\w.-])\d{1,3}(?:,\d{3})+\b|(?<![\w.-])\d{4,8}\b", refusal)
        counts = sorted({int(number.replace(",", "")) for number in named})
        # The two largest should be the limit and the prompt's size. A tiny ratio suggests an id.
        share = counts[-2] / counts[-1] if len(counts) > 1 else 0
        share = share * PROMPT_SHARE if share > 0.1 else 0.5
        self._accepted_size = min(self._accepted_size, size_of(refused) * share)

    def _savings(self, steps: int, room: float) -> Iterator[int]:
        """Shorten the history in stages, least useful first. Yield the limit on recent output."""
        cap = self._sizes.observation * 2
        yield cap
        self._shortened = max(self._shortened, steps - 1)
        yield cap
        self._brief = self._brief or len(self._system(False).encode()) > room / 2
        cap = max(int(min(room / 4, cap)), STUB_CHARS)
        yield cap
        while self._dropped < steps - 1:
            self._dropped = (self._dropped + steps) // 2
            yield cap
        self._brief = True
        yield cap
        yield STUB_CHARS

    def _build(self, memory: AgentMemory, cap: int) -> list[ChatMessage]:
        prompt, number = self._prompt, 0
        messages = [message("system", self._system(self._brief))]
        tasks = [index for index, step in enumerate(memory.steps) if isinstance(step, TaskStep)]
        for index, step in enumerate(memory.steps):
            if isinstance(step, TaskStep):
                messages.append(message("user", step.task, step.task_images))
            elif isinstance(step, PlanningStep) and step.plan and number >= self._dropped:
                add_words(messages, "".join(map(text_of, step.model_input_messages[-1:])))
                messages += [message("assistant", step.plan), message("user", prompt.after_plan)]
            elif _is_taken(step):
                number += 1
                if number == self._dropped:
                    add_words(messages, render(prompt.steps_left_out, count=number))
                elif number > self._dropped:
                    messages.append(message("assistant", step.model_output))
                    messages.append(self._feedback(step, cap, is_old=number <= self._shortened))
                    if index > max(tasks, default=-1):
                        add_words(messages, self._steps_left(step))
        _drop_old_pictures(messages)
        return messages

    def _feedback(self, step: ActionStep, cap: int, *, is_old: bool) -> ChatMessage:
        limit, advice = (STUB_CHARS, _STILL_THERE) if is_old else (cap, _PRINT_LESS)
        printed = shorten(step.observations or "", limit, advice)
        error = shorten(str(step.error or ""), limit, advice)
        text = render(self._prompt.observation, printed=printed, error=error)
        return message("user", text, None if is_old else step.observations_images)

    def _steps_left(self, step: ActionStep) -> str:
        left = (self.max_steps or 0) - step.step_number
        is_few = 0 < left <= max(3, (self.max_steps or 0) // 8)
        return render(self._prompt.steps_left, count=left) if is_few else ""


def add_words(messages: list[ChatMessage], text: str) -> None:
    """Append `text` as the user, merging messages: some servers refuse two user turns in a row."""
    if text and messages[-1].role == "user":
        last = messages[-1]
        messages[-1] = message("user", f"{text_of(last)}\n\n{text}", pictures_of(last))
    elif text:
        messages.append(message("user", text))


def size_of(messages: list[ChatMessage]) -> int:
    return sum(
        len(text_of(each).encode(errors="replace")) + PICTURE_BYTES * len(pictures_of(each))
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


def _share(context: int | None, share: float, least: int, most: int) -> int:
    return min(max(int((context or 0) * share), least), most)


def _drop_old_pictures(messages: list[ChatMessage]) -> None:
    room = MAX_PICTURES
    for each in reversed(messages):
        del each.content[1 + room :]  # The text comes first, and then its pictures.
        room -= len(each.content) - 1
