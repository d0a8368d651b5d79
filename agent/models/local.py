"""The embedded model: llama.cpp inside this process, with no account and no server to install."""

import atexit
import os
import secrets
import threading
from pathlib import Path
from typing import Any

import psutil

from agent.config import AgentConfig
from agent.errors import ModelUnavailableError
from agent.models.chat import ChatModel, Json
from agent.models.info import ModelInfo, Tier
from agent.models.remote import hub_token
from agent.models.weights import default_weights, find_projector, find_weights
from tools.base.errors import InputError
from tools.base.hub import DownloadError

SMALL_BYTES = 4 * 2**30  # About seven billion parameters at four bits.
TINY_BYTES = 2 * 2**30

# Loading takes seconds and gigabytes, so every model object in the process shares one copy.
_servers: dict[tuple[Path, Path | None, int, int], Any] = {}
_lock = threading.Lock()
atexit.register(_lock.acquire)  # Exiting in the middle of a cancelled request crashes llama.cpp.


class LocalModel(ChatModel):
    """A GGUF model, which is loaded by the first request."""

    route = "llama.cpp, in this process"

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
        self._sees = self.projector is not None
        size = self.path.stat().st_size
        tier: Tier = "tiny" if size < TINY_BYTES else "small" if size < SMALL_BYTES else "full"
        self.listing = ModelInfo(
            "llama.cpp", config.local_context, 0, 0, tier=tier, takes_grammar=True
        )
        # A tiny model that writes a long reply does not get back to the task.
        max_tokens = 220 if tier == "tiny" else 1500
        self.timeout = None  # A slow computer is not a fault, and a second try is no faster.
        self.defaults = {"temperature": 0, "max_tokens": max_tokens} | self.defaults

    def send(self, request: Json, cancel: threading.Event) -> Any:
        # At temperature 0, a model that has just repeated itself would do so for good.
        replies = [
            entry["content"] for entry in request["messages"] if entry["role"] == "assistant"
        ]
        if replies and replies[-1] in replies[:-1] and not request["temperature"]:
            request = request | {"temperature": 0.8, "seed": len(replies)}
            if self.info.tier == "tiny":  # It copies whatever it is shown, so it starts afresh.
                request["messages"] = request["messages"][:2]
        threads = self.config.local_threads or _cores()
        key = (self.path, self.projector, self.config.local_context, threads)
        with _lock:
            if key not in _servers:
                _servers[key] = _start(*key)
            return _servers[key].handle_chat_completions(request)


def runtime() -> Any:
    try:
        import xllamacpp
    except ImportError as error:
        raise ModelUnavailableError(
            f"llama.cpp cannot be loaded: {error}",
            "On Debian and Ubuntu it needs `apt install libgomp1`. Or use --base-url.",
        ) from error
    return xllamacpp


def _start(path: Path, projector: Path | None, context: int, threads: int) -> Any:
    llama = runtime()
    params = llama.CommonParams()
    params.model.path = str(path)
    params.mmproj.path = str(projector or "")
    params.n_ctx = context
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.cache_ram_mib = 2048  # Keeps the agent's prompt while the format pass uses the slot.
    params.enable_reasoning = 0
    params.verbosity = -1
    params.ui = False
    params.api_keys = [secrets.token_urlsafe()]  # It also listens on a loopback port.
    if all(device["type"].name.endswith("CPU") for device in llama.get_device_info()):
        # On a CPU, flash attention halves the writing speed.
        params.flash_attn_type = llama.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    try:
        return llama.Server(params)
    except RuntimeError as error:
        raise ModelUnavailableError(
            f"llama.cpp could not load {path}: {error}",
            "The file may be damaged, or too large for this computer's memory.",
        ) from error


def _cores() -> int:
    """More threads than free cores is many times slower."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(psutil.cpu_count(logical=False) or 1, allowed or 1)
