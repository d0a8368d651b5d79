"""What flash attention does on a CPU: to a picture's encoder, to reading text, and to writing.

llama.cpp has one switch for all three. Run: python -m benchmarks.attention [MODEL ...]
"""

import sys
from typing import Any

import xllamacpp as llama
from PIL import Image
from smolagents.utils import encode_image_base64, make_image_url

from agent.models.embedded.llama_child import parameters
from agent.models.embedded.weights import find_projector, find_weights

MODELS = ("HuggingFaceTB/SmolVLM2-500M-Video-Instruct", "HuggingFaceTB/SmolLM3-3B")
WRITTEN = 64


def seconds(server: Any, content: Any) -> tuple[float, float]:
    """Time the reading of the content, and the writing of a reply."""
    request = {"messages": [{"role": "user", "content": content}], "max_tokens": WRITTEN}
    timings = server.handle_chat_completions(request | {"ignore_eos": True})["timings"]
    return timings["prompt_ms"] / 1000, timings["predicted_ms"] / 1000


def measure(model: str) -> None:
    weights = find_weights(model, None)
    projector = find_projector(model, weights, None)
    url = make_image_url(encode_image_base64(Image.new("RGB", (724, 1024), "white")))
    picture = [{"type": "image_url", "image_url": {"url": url}}]
    print(f"{model}\n{'':<10}{'A page':>10}{'1,600 tokens':>14}{f'Writing {WRITTEN}':>12}")
    for switch in ("DISABLED", "ENABLED"):
        params = parameters(str(weights), str(projector or ""), context=8192, threads=2)
        kinds = llama.llama_flash_attn_type
        params.flash_attn_type = getattr(kinds, f"LLAMA_FLASH_ATTN_TYPE_{switch}")
        server = llama.Server(params)
        page = f"{seconds(server, picture)[0]:.1f}" if projector else "-"
        reading, writing = seconds(server, "word " * 1600)
        print(f"{switch.lower():<10}{page:>10}{reading:>14.1f}{writing:>12.1f}")
        del server


if __name__ == "__main__":
    for name in sys.argv[1:] or MODELS:
        measure(name)
