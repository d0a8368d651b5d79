"""Give the tools a model that answers `question=`, within the question's limits."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from agent.core.errors import ModelError, ModelUnavailableError, TooLongError
from agent.core.limits import Limits
from agent.core.text import BYTES_PER_TOKEN
from agent.models.base.info import info_of
from agent.models.base.replies import drop_reasoning
from agent.models.messages import details_of, message, text_of
from agent.models.metered import MeteredModel
from tools.text.reading import PIECE_BYTES, PieceTooLongError, ReadingError, TextReader

CUT_OFF = "(This reply was cut off, so it is incomplete.)"
_CALLS_AT_ONCE = 8
_SHARE_OF_CONTEXT = 0.6  # The rest is for the instructions, any thinking and the reply.


class ReaderModel:
    """`model` and `limits` return the current ones, which change from one question to the next."""

    def __init__(self, model: Callable[[], MeteredModel], limits: Callable[[], Limits]) -> None:
        self._model, self._limits = model, limits
        self._turns = threading.Semaphore(_CALLS_AT_ONCE)
        self._lock = threading.Lock()
        self._tokens_under_way = 0

    def text_reader(self) -> TextReader:
        return TextReader(self._ask, self._piece_bytes)

    def _piece_bytes(self) -> int:
        config = self._limits().config
        context = info_of(self._model(), config.for_role("reader") or config).context
        if not context:
            return PIECE_BYTES
        return min(PIECE_BYTES, int(context * _SHARE_OF_CONTEXT) * BYTES_PER_TOKEN)

    def _ask(self, system: str, request: str) -> str:
        tokens = len(f"{system}{request}".encode(errors="replace")) // BYTES_PER_TOKEN
        model, messages = self._model(), [message("system", system), message("user", request)]
        # A replay must get what was read before the pause, however many tokens came after it.
        within_limits = (
            nullcontext() if model.has_recorded(messages) else self._within_limits(tokens)
        )
        try:
            with self._turns, within_limits:
                reply = model.generate(messages)
        except ModelUnavailableError:
            raise
        except ModelError as error:
            kind = PieceTooLongError if isinstance(error, TooLongError) else ReadingError
            raise kind(error.problem) from error
        text = drop_reasoning(text_of(reply))
        is_cut_off = text and not details_of(reply).is_whole
        return f"{text}\n{CUT_OFF}" if is_cut_off else text

    @contextmanager
    def _within_limits(self, tokens: int) -> Iterator[None]:
        """Count the calls that are under way too, or together they could far exceed the limit."""
        limits = self._limits()
        limits.check_open()
        with self._lock:
            if limits.reached() == "time_limit":
                raise ReadingError("The time for this question is up.")
            expected = limits.tokens + self._tokens_under_way + tokens
            if limits.config.token_limit and expected > limits.config.token_limit:
                raise ReadingError("It would exceed this question's limit on tokens.")
            self._tokens_under_way += tokens
        try:
            yield
        finally:
            with self._lock:
                self._tokens_under_way -= tokens
