"""The child process that runs the embedded model. It reads and writes one JSON object a line.

The first line holds the arguments of `parameters`, and each later line is a chat request. It runs
as a script and imports nothing of the project, so that it starts quickly.
"""

import json
import os
import re
import secrets
import sys
from typing import Any


def parameters(path: str, projector: str, context: int, threads: int) -> Any:
    import xllamacpp as llama

    params = llama.CommonParams()
    params.model.path = path
    params.mmproj.path = projector
    params.n_ctx = context
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.image_max_tokens = min(1024, context // 8)  # Four pages take half of the context.
    params.cache_ram_mib = 2048  # Keeps the agent's prompt while the format pass uses the slot.
    params.n_ctx_checkpoints = 4  # A model such as Qwen3.5 keeps 32 otherwise, of 50 MB each.
    params.enable_reasoning = 0
    params.verbosity = -1
    params.ui = False
    params.api_keys = [secrets.token_urlsafe()]  # It also listens on a loopback port.
    if all(device["type"].name.endswith("CPU") for device in llama.get_device_info()):
        # On a CPU, flash attention slows writing, and a 3B model reads hardly faster with it.
        params.flash_attn_type = llama.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    return params


def start(**settings: Any) -> Any:
    import xllamacpp as llama

    return llama.Server(parameters(**settings))


def complete(server: Any, request: dict[str, Any]) -> Any:
    """If the request has `stop_at_loop`, the reply ends once its reversed text matches that."""
    if not (loop := request.pop("stop_at_loop", None)):
        return server.handle_chat_completions(request)
    text, reason, last = "", None, {}

    def add(chunks: Any) -> bool:
        nonlocal text, reason, last
        for last in chunks if isinstance(chunks, list) else [chunks]:
            for choice in last.get("choices") or []:
                text += choice["delta"].get("content") or ""
                reason = choice.get("finish_reason") or reason
        return bool(re.match(loop, text[::-1]))

    server.handle_chat_completions(request | {"stream": True, "timings_per_token": True}, add)
    if "timings" not in last:
        return last if "error" in last else {"error": last}
    cached, read, written = (
        last["timings"][name] for name in ("cache_n", "prompt_n", "predicted_n")
    )
    usage = {"prompt_tokens": cached + read, "completion_tokens": written, "cached_tokens": cached}
    choice = {"message": {"content": text}, "finish_reason": reason or "length"}
    return {"choices": [choice], "usage": usage}


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # What llama.cpp prints must not mix with the replies.
    server = None
    for message in map(json.loads, sys.stdin):
        try:
            if server is None:
                server, reply = start(**message), {}
            else:
                reply = complete(server, message)
        except Exception as error:
            reply = {"error": {"code": 400, "message": str(error)}}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
