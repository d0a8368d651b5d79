"""Ask the model for its next reply, with a prompt that fits its context."""

import re
from collections.abc import Callable
from typing import Any

from smolagents import ChatMessage, Model, TokenUsage
from smolagents.memory import AgentMemory

from agent.config import AgentConfig
from agent.errors import ModelError, TooLongError
from agent.history import BYTES_PER_TOKEN, History, size_of
from agent.models.info import info_of
from agent.models.messages import text_of
from agent.models.replies import Reply, parse_reply

EMPTY_REPLY_TRIES = 3
PROMPT_SHARE = 0.8  # Of the context. The rest is for the reply.


def context_of(model: Model, config: AgentConfig) -> int | None:
    return config.context_tokens or info_of(model).context


class Thinker:
    """`context` is the model's, in tokens, if anyone knows it."""

    def __init__(self, model: Model, history: History, context: int | None) -> None:
        self._model = model
        self._history = history
        if context:
            history.limit_to(context * BYTES_PER_TOKEN * PROMPT_SHARE)

    def think(
        self, memory: AgentMemory, usage: TokenUsage, last_words: str = "", **options: Any
    ) -> Reply:
        """An empty reply is asked for again, and does not cost a step. `usage` is added to."""
        for tries in range(EMPTY_REPLY_TRIES):
            # The stop sequence may be what cut a reasoning model short.
            options["stop_sequences"] = ["\nObservation:"] if tries == 0 else None
            response = self._ask(lambda: self._history.messages(memory, last_words), options)
            if response.token_usage:
                usage.input_tokens += response.token_usage.input_tokens
                usage.output_tokens += response.token_usage.output_tokens
                usage.total_tokens += response.token_usage.total_tokens
            if str(reply := parse_reply(text_of(response))):
                return reply
        raise ModelError(
            f"{self._model.model_id} sent {EMPTY_REPLY_TRIES} empty replies in a row.",
            "If it thinks before it answers, raise max_tokens or lower reasoning_effort.",
        )

    def _ask(self, prompt: Callable[[], list[ChatMessage]], options: dict[str, Any]) -> ChatMessage:
        """A prompt that is refused as too long is sent once more, shorter."""
        refused = prompt()
        try:
            return self._model.generate(refused, **options)
        except TooLongError as error:
            self._history.limit_to(size_of(refused) * _share_that_fits(error.detail))
            if size_of(shorter := prompt()) >= size_of(refused):
                raise
        return self._model.generate(shorter, **options)


def _share_that_fits(refusal: str) -> float:
    """Most servers name their limit and what they were sent, in tokens. Without that, half."""
    named = re.findall(r"(?<![\w.-])\d{1,3}(?:,\d{3})+\b|(?<![\w.-])\d{4,8}\b", refusal)
    counts = sorted({int(number.replace(",", "")) for number in named})
    # Smaller numbers are parts of the two largest. A tiny share came from something else, as an id.
    share = counts[-2] / counts[-1] if len(counts) > 1 else 0
    return share * PROMPT_SHARE if share > 0.1 else 0.5
