"""What flash attention does on a CPU: to a picture's encoder, to reading text, and to writing.

llama.cpp has one switch for all three. Run: python -m benchmarks.attention
"""

from typing import Any

import xllamacpp as llama
from PIL import Image
from smolagents.utils import encode_image_base64, make_image_url

from agent.models.llama_child import parameters
from agent.models.weights import find_projector, find_weights

MODEL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
WRITTEN = 64


def seconds(server: Any, content: Any) -> tuple[float, float]:
    """To read the content, and to write a reply."""
    request = {"messages": [{"role": "user", "content": content}], "max_tokens": WRITTEN}
    timings = server.handle_chat_completions(request | {"ignore_eos": True})["timings"]
    return timings["prompt_ms"] / 1000, timings["predicted_ms"] / 1000


def main() -> None:
    weights = find_weights(MODEL, None)
    projector = find_projector(MODEL, weights, None)
    url = make_image_url(encode_image_base64(Image.new("RGB", (724, 1024), "white")))
    print(f"{'':<10}{'A page':>10}{'1,600 tokens':>14}{f'Writing {WRITTEN}':>12}")
    for switch in ("DISABLED", "ENABLED"):
        params = parameters(str(weights), str(projector), context=8192, threads=2)
        kinds = llama.llama_flash_attn_type
        params.flash_attn_type = getattr(kinds, f"LLAMA_FLASH_ATTN_TYPE_{switch}")
        server = llama.Server(params)
        picture, _ = seconds(server, [{"type": "image_url", "image_url": {"url": url}}])
        reading, writing = seconds(server, "word " * 1600)
        print(f"{switch.lower():<10}{picture:>10.1f}{reading:>14.1f}{writing:>12.1f}")
        del server


if __name__ == "__main__":
    main()
