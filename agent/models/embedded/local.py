"""The embedded model: llama.cpp on this computer, with no account and no server to install."""

import logging
import sys
import threading
from dataclasses import replace
from typing import Any

from PIL.Image import Image
from smolagents import ChatMessage
from smolagents.utils import encode_image_base64, make_image_url

from agent.core.config import AgentConfig
from agent.core.errors import ModelUnavailableError
from agent.core.tiers import TIERS
from agent.models.base.chat import ChatModel
from agent.models.base.info import FREE, ModelInfo
from agent.models.base.protocol import LOOP, Completion
from agent.models.base.refusals import RequestError
from agent.models.embedded import llama
from agent.models.embedded.weights import (
    default_weights,
    find_projector,
    find_weights,
    parameter_count,
)
from agent.models.messages import Json
from agent.models.remote.chat_completions import CHAT_COMPLETIONS, ChatCompletion
from agent.models.remote.server import hub_token
from tools.base.cpu import usable_cores
from tools.base.errors import InputError
from tools.base.hub import DownloadError

logger = logging.getLogger(__name__)

STARTING = "The embedded model is reading its prompt. The first time, this can take a few minutes."
_RUNTIME_ADVICE = {
    "linux": "On Debian and Ubuntu it needs `apt install libgomp1`.",
    "win32": "It needs the Visual C++ runtime: https://aka.ms/vs/17/release/vc_redist.x64.exe.",
}


class LocalModel(ChatModel):
    """A GGUF model, which is loaded by the first request."""

    protocol = CHAT_COMPLETIONS
    route = "llama.cpp, on this computer"

    def __init__(self, source: str, config: AgentConfig) -> None:
        runtime()  # Before a download of gigabytes, not after it.
        token = hub_token(config)
        try:
            found = (source, find_weights(source, token)) if source else default_weights(token)
            source, self.path = found
            self.projector = None if config.vision is False else find_projector(*found, token)
        except DownloadError as error:
            raise ModelUnavailableError(error.problem, error.next_step) from error
        with self.path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"{source} is not a GGUF file.")
        super().__init__(f"local:{source}", config)
        self.adjustments = replace(self.adjustments, cannot_see=self.projector is None)
        count = parameter_count(self.path)
        if not config.tier:
            self.tier = next(tier for tier in TIERS.values() if count < tier.most_parameters)
        self._listing = ModelInfo("llama.cpp", config.local_context, FREE, takes_grammar=True)
        if self.tier.has_rules:  # It researches with `look_up`, and sees only a few passages.
            self._add_reranker(token)
        paths, threads = (str(self.path), str(self.projector or "")), config.local_threads
        self._settings = llama.Settings(*paths, config.local_context, threads or usable_cores())
        max_tokens = self.tier.embedded_reply_tokens
        self.defaults = {"temperature": 0, "max_tokens": max_tokens} | self.defaults

    def _add_reranker(self, token: str | None) -> None:
        from agent.models.embedded.reranker import Reranker

        try:
            self._listing = replace(self._listing, rerank=Reranker(token))
        except DownloadError as error:
            logger.warning("%s\nlook_up will rank passages by their words alone.", error.problem)

    @property
    def listing(self) -> ModelInfo:
        return self._listing

    def generate(self, *args: Any, **options: Any) -> ChatMessage:
        """The first reply is slow. Later ones find the start of their prompt in the cache."""
        if not llama.is_running(self._settings):
            if on_wait := options.get("on_wait"):
                on_wait(STARTING, 0)
            else:
                logger.warning(STARTING)
        return super().generate(*args, **options)

    def encode_picture(self, picture: Image, most_bytes: int) -> str:
        """Without loss, since no network lies between."""
        return str(make_image_url(encode_image_base64(picture)))

    def send(self, request: Json, cancel: threading.Event) -> Completion:
        """There is no timeout: a slow computer is not a fault, and a second try is no faster."""
        # At temperature 0, a model that has just repeated itself would never stop doing so.
        replies = [
            entry["content"] for entry in request["messages"] if entry["role"] == "assistant"
        ]
        if replies and replies[-1] in replies[:-1] and not request.get("temperature"):
            request = request | {"temperature": 0.8, "seed": len(replies)}
            if self.tier.forgets_on_repeat:  # It copies whatever it is shown.
                request["messages"] = request["messages"][:2]
        if self.tier.stops_loops:
            request = request | {"stop_at_loop": LOOP.pattern}
        try:
            return ChatCompletion.of(llama.complete(self._settings, request, cancel))
        except RequestError as error:
            if error.meaning == "temporary":  # There is no outage to wait for.
                error.meaning = "refused_request"
            raise


def runtime() -> Any:
    try:
        import xllamacpp
    except ImportError as error:
        advice = f"{_RUNTIME_ADVICE.get(sys.platform, '')} Or use a hosted model.".strip()
        raise ModelUnavailableError(f"llama.cpp cannot be loaded: {error}", advice) from error
    return xllamacpp
