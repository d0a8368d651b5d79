"""Convert a Llama-architecture checkpoint from safetensors to GGUF, without PyTorch."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  Importing it teaches NumPy bfloat16.
import numpy as np
from safetensors import safe_open
from tqdm import tqdm

from tools.base.errors import InputError

# Eight bits: the four-bit types that `gguf` can write cost a small model too much accuracy.
QUANTIZATION = gguf.GGMLQuantizationType.Q8_0


def check_convertible(config: dict[str, Any], name: str) -> None:
    """Refuse a model that would convert without complaint and then write nonsense."""
    if config.get("model_type") != "llama" or config.get("rope_scaling"):
        raise InputError(
            f"{name} cannot be converted: only the plain Llama architecture can. "
            "Name a GGUF build of the model instead."
        )


def convert(folder: Path, target: Path) -> None:
    config = read_json(folder / "config.json")
    check_convertible(config, str(folder))
    writer = gguf.GGUFWriter(target, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, folder, config)
    for name, weights in _tensors(folder, config):
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, QUANTIZATION), raw_dtype=QUANTIZATION)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"The model's {path.name} cannot be read: {error}") from error


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_theta", 10000.0))


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    if (tokenizer.get("decoder") or {}).get("type") != "ByteLevel":
        raise InputError(
            f"{folder} cannot be converted: its tokenizer is not byte-level BPE. "
            "Name a GGUF build of the model instead."
        )
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {index: text for text, index in tokenizer["model"]["vocab"].items()} | added
    ids = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens.get(index, f"[PAD{index}]") for index in ids])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if index in added else gguf.TokenType.NORMAL for index in ids]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def _tensors(folder: Path, config: dict[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    query_heads = config["num_attention_heads"]
    heads = {"q_proj": query_heads, "k_proj": config.get("num_key_value_heads", query_heads)}
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, framework="numpy") as tensors:
            for key in tqdm(tensors.keys(), "Converting", unit="tensor", file=sys.stderr):
                weights = tensors.get_tensor(key).astype(np.float32)
                if count := heads.get(key.split(".")[-2]):
                    weights = _interleave(weights, count)
                if name := names.get_name(key, try_suffixes=(".weight", ".bias")):
                    yield name, weights


def _interleave(weights: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates the two halves of each head; llama.cpp rotates neighbouring pairs."""
    halves = weights.reshape(heads, 2, -1, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)
