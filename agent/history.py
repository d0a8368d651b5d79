"""What the model is shown of the steps so far, and how that is fitted to its context.

The conversation only grows, so that a server can use its prompt cache and the model keeps its
reasoning. `History._shorten` is the one exception. It is rare, and cuts many steps at a time.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from smolagents import ActionStep, ChatMessage, PlanningStep, TaskStep
from smolagents.memory import AgentMemory

from agent.core.code import changed_names, printed_variables
from agent.core.text import BYTES_PER_TOKEN, PRINT_LESS, shorten
from agent.models.base.info import ModelInfo
from agent.models.base.replies import invents_output
from agent.models.messages import details_of, message, pictures_of, text_of
from agent.prompts import Prompt, render
from tools.sandbox.executor import VARIABLES_LOST

# Without a cheap cache, old output is shortened once the history holds this many full-size ones.
WHOLE_OBSERVATIONS = 5
KEPT = 2  # How many of the latest steps are not shortened when that happens.
STUB_CHARS = 500
HISTORY_TOKENS = 50_000
CACHED_HISTORY_TOKENS = 120_000  # With a cheap cache, reading old output costs less than an edit.
LONGEST_PROMPT_TOKENS = 200_000  # With the reasoning. Beyond this, providers raise their prices.
SHARE_AFTER_SHORTENING = 0.6  # Cut a full history to this share, to leave room for a few steps.
PROMPT_SHARE = 0.8  # The share of the context that the prompt may fill. The reply gets the rest.
PICTURE_BYTES = 1000 * BYTES_PER_TOKEN

_NOT_KEPT = "Run the code again if you need the rest."
_PICTURES_GONE = "(Its pictures are no longer shown.)"
_WITHHELD = "(The output is left out, because the provider refused a request that held it.)"


@dataclass(frozen=True)
class Sizes:
    observation: int
    """Characters of one step's output, and so of one part of a page."""
    preview: int
    """Characters of the attachment that are shown beside the question."""
    history: int
    """Bytes of all the steps together."""
    outputs: float
    """Characters of the outputs that are shown whole."""

    @classmethod
    def of(cls, prompt: Prompt, model: ModelInfo) -> "Sizes":
        """Use the sizes that `prompt` sets, and derive the others from the model's context."""
        context = model.context
        observation = prompt.observation_chars or _share(context, 0.3, 10_000, 24_000)
        if context:  # One observation may take about a fifth of a short context.
            observation = min(observation, context * 2 // 3)
        tokens = CACHED_HISTORY_TOKENS if model.has_cheap_cache else HISTORY_TOKENS
        history = max(tokens * BYTES_PER_TOKEN, WHOLE_OBSERVATIONS * observation)
        return cls(
            observation,
            prompt.preview_chars or _share(context, 0.15, 2_000, 16_000),
            prompt.history_tokens * BYTES_PER_TOKEN if prompt.history_tokens else history,
            math.inf if model.has_cheap_cache else WHOLE_OBSERVATIONS * observation,
        )


class History:
    """Builds the model's messages. `system(brief)` returns the full or the brief system prompt."""

    def __init__(
        self, prompt: Prompt, sizes: Sizes, system: Callable[[bool], str], max_steps: int
    ) -> None:
        self._prompt, self._sizes, self._max_steps = prompt, sizes, max_steps
        self._system = cache(system)
        self._accepted_size = math.inf
        self._brief = False
        self._stubs: list[str] = []  # For each of the oldest steps, how to get all of its output.
        self._dropped = 0  # How many of the oldest steps are left out.
        self._without_reasoning = 0  # How many of the oldest steps go back as plain text.
        self._without_pictures = 0  # How many of the oldest steps have lost their pictures.
        self._shows_attachment = True
        self._withheld: list[int] = []

    def messages(self, memory: AgentMemory, model: ModelInfo) -> list[ChatMessage]:
        """Return the conversation, shortened to fit the model's context if that is possible."""
        context = (model.context or math.inf) * BYTES_PER_TOKEN * PROMPT_SHARE
        longest = max(LONGEST_PROMPT_TOKENS * BYTES_PER_TOKEN, self._sizes.history / PROMPT_SHARE)
        room, steps = min(self._accepted_size, context, longest), _steps_of(memory)
        for_steps, weight = float(self._sizes.history), 1.0  # Both get stricter once it is full.
        for cap in self._shorten(memory, room, model.most_pictures):
            messages = self._build(memory, cap)
            steps_fit = self._dropped >= len(steps) - 1 or size_of(messages[2:]) <= for_steps
            reasoning = _reasoning_size(messages) * weight
            if steps_fit and size_of(messages) + reasoning <= room:
                break
            weight = 1 / SHARE_AFTER_SHORTENING
            for_steps = self._sizes.history * SHARE_AFTER_SHORTENING
        return messages

    def shrink(self, refused: list[ChatMessage], refusal: str) -> None:
        """Lower the size limit after a server refused a prompt, using the numbers in its error."""
        named = re.findall(r"(?<![\w.-])\d{1,3}(?:,\d{3})+\b|(?<![\w.-])\d{4,8}\b", refusal)
        counts = sorted({int(number.replace(",", "")) for number in named})
        # The two largest should be the limit and the prompt's size. A tiny ratio suggests an id.
        share = counts[-2] / counts[-1] if len(counts) > 1 else 0
        share = share * PROMPT_SHARE if share > 0.1 else 0.5
        size = size_of(refused) + _reasoning_size(refused)
        self._accepted_size = min(self._accepted_size, size * share)

    def withhold_last_output(self, memory: AgentMemory) -> None:
        """After a refusal, leave out what most likely caused it."""
        self._withheld.append(len(_steps_of(memory)))

    def _shorten(self, memory: AgentMemory, room: float, most_pictures: int) -> Iterator[int]:
        """Shorten the history in stages, least useful first. Yield the limit on recent output."""
        steps, cap = _steps_of(memory), self._sizes.observation * 2
        whole = steps[len(self._stubs) :]
        if sum(len(f"{step.observations}{step.error}") for step in whole) > self._sizes.outputs:
            self._make_stubs(steps, len(steps) - KEPT)
        self._limit_pictures(memory, most_pictures)
        yield cap
        self._make_stubs(steps, len(steps) - 1)
        yield cap
        self._without_reasoning = len(steps) - 1
        yield cap
        self._brief = self._brief or len(self._system(False).encode()) > room / 2
        cap = max(int(min(room / 4, cap)), STUB_CHARS)
        yield cap
        while self._dropped < len(steps) - 1:
            self._dropped = (self._dropped + len(steps)) // 2
            yield cap
        self._brief = True
        yield cap
        yield STUB_CHARS

    def _make_stubs(self, steps: list[ActionStep], count: int) -> None:
        if count > len(self._stubs):
            self._stubs = [_where_output_is(steps[n], steps[n + 1 :]) for n in range(count)]
            self._without_pictures = max(self._without_pictures, count)

    def _limit_pictures(self, memory: AgentMemory, most: int) -> None:
        """When there are too many, keep the latest step's, and the attachment's if they fit."""
        counts = [len(step.observations_images or ()) for step in _steps_of(memory)]
        tasks = (step for step in memory.steps if isinstance(step, TaskStep))
        attached = sum(len(task.task_images or ()) for task in tasks if self._shows_attachment)
        if attached + sum(counts[self._without_pictures :]) > most and counts:
            self._without_pictures = len(counts) - 1
            self._shows_attachment &= attached + counts[-1] <= most

    def _build(self, memory: AgentMemory, cap: int) -> list[ChatMessage]:
        prompt, number = self._prompt, 0
        messages = [message("system", self._system(self._brief))]
        tasks = [index for index, step in enumerate(memory.steps) if isinstance(step, TaskStep)]
        for index, step in enumerate(memory.steps):
            if isinstance(step, TaskStep):
                messages.append(_shown(step.task, step.task_images, self._shows_attachment))
            elif isinstance(step, PlanningStep) and step.plan and number >= self._dropped:
                add_words(messages, "".join(map(text_of, step.model_input_messages[-1:])))
                messages.append(_turn(step.plan, step.model_output_message))
                messages.append(message("user", prompt.after_plan))
            elif _is_taken(step):
                number += 1
                if number == self._dropped:
                    add_words(messages, render(prompt.steps_left_out, count=number))
                elif number > self._dropped:
                    reply = step.model_output_message if number > self._without_reasoning else None
                    messages.append(_turn(step.model_output, reply))
                    left = self._steps_left(step) if index > max(tasks, default=-1) else ""
                    messages.append(self._feedback(step, number, cap, left))
        return messages

    def _feedback(self, step: ActionStep, number: int, cap: int, notice: str) -> ChatMessage:
        if number in self._withheld:
            return message("user", _WITHHELD)
        is_old = number <= len(self._stubs)
        limit, advice = (STUB_CHARS, self._stubs[number - 1]) if is_old else (cap, PRINT_LESS)
        printed = shorten(step.observations or "", limit, advice)
        error = shorten(str(step.error or ""), limit, "" if is_old else advice)
        text = render(self._prompt.observation, printed=printed, error=error)
        text = f"{text}\n\n{notice}" if notice else text
        return _shown(text, step.observations_images, number > self._without_pictures)

    def _steps_left(self, step: ActionStep) -> str:
        left = self._max_steps - step.step_number
        is_few = 0 < left <= max(3, self._max_steps // 8)
        return render(self._prompt.steps_left, count=left) if is_few else ""


def add_words(messages: list[ChatMessage], text: str) -> None:
    """Append `text` as the user. Some servers refuse two user turns in a row, so they are joined.

    The result of a tool call is not added to, since models take no instructions from one.
    """
    if not text:
        return
    last = messages[-1]
    if last.role == "user" and not (len(messages) > 1 and messages[-2].tool_calls):
        messages[-1] = message("user", f"{text_of(last)}\n\n{text}", pictures_of(last))
    else:
        messages.append(message("user", text))


def size_of(messages: list[ChatMessage]) -> int:
    return sum(
        len(text_of(sent).encode(errors="replace")) + PICTURE_BYTES * len(pictures_of(sent))
        for sent in messages
    )


def _reasoning_size(messages: list[ChatMessage]) -> int:
    """What the turns hold besides their text. It may be encrypted, so its tokens are counted."""
    turns = ((details_of(sent).turn, size_of([sent])) for sent in messages)
    return sum(max(turn["tokens"] * BYTES_PER_TOKEN - size, 0) for turn, size in turns if turn)


def _turn(text: str, reply: ChatMessage | None) -> ChatMessage:
    """A past reply as clean text. The model that wrote it gets the provider's own turn instead."""
    shown = message("assistant", text)
    if reply and (details := details_of(reply)).turn:
        is_sound = details.is_whole and (reply.tool_calls or not invents_output(text_of(reply)))
        if is_sound:
            shown.raw, shown.tool_calls = details, reply.tool_calls
        else:
            shown.raw = replace(details, turn=details.turn | {"items": [], "tokens": 0})
    return shown


def _shown(text: str, pictures: list[object] | None, has_room: bool) -> ChatMessage:
    if pictures and not has_room:
        return message("user", f"{text}\n{_PICTURES_GONE}")
    return message("user", text, pictures)


def _where_output_is(step: ActionStep, later: list[ActionStep]) -> str:
    """Name the variables that a step printed, if it printed nothing else and they are unchanged."""
    names = printed_variables(step.code_action or "")
    is_changed = any(names & changed_names(other.code_action or "") for other in later)
    was_restarted = any(VARIABLES_LOST in str(other.error) for other in (step, *later))
    if not names or is_changed or was_restarted:
        return _NOT_KEPT
    return f"Your variables still hold it all: {', '.join(sorted(names))}."


def _steps_of(memory: AgentMemory) -> list[ActionStep]:
    return list(filter(_is_taken, memory.steps))


def _is_taken(step: object) -> bool:
    return isinstance(step, ActionStep) and bool(step.model_output)


def _share(context: int | None, share: float, least: int, most: int) -> int:
    return min(max(int((context or 0) * share), least), most)
