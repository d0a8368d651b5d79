"""Convert a Llama, SmolLM3 or SmolVLM checkpoint from safetensors to GGUF, without PyTorch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  This import adds the bfloat16 type to NumPy.
import numpy as np
from safetensors import safe_open
from tqdm import tqdm

from tools.base.errors import InputError

# Eight bits: the four-bit types that `gguf` can write cost a small model too much accuracy.
QUANTIZATION = gguf.GGMLQuantizationType.Q8_0
LONGEST_SIDE = 1024  # SmolVLM cuts a picture into tiles of 512 pixels, and each takes 64 tokens.
# For each `model_type`: llama.cpp's names for the text model and for its way of splitting words.
_KINDS = {
    "llama": ("llama", "smollm"),
    "smollm3": ("smollm3", "smaug-bpe"),
    "smolvlm": ("llama", "smollm"),
}


def check_convertible(config: dict[str, Any], name: str) -> None:
    """Refuse an unsupported model, which would convert without an error but write nonsense."""
    if config.get("model_type") not in _KINDS or _text_part(config).get("rope_scaling"):
        raise InputError(
            f"{name} cannot be converted: only the plain Llama architecture, SmolLM3 and SmolVLM "
            "can.",
            "Name a GGUF build of the model instead.",
        )


def convert(folder: Path, target: Path) -> None:
    """Convert the text model in `folder` to the GGUF file `target`."""
    config = read_json(folder / "config.json")
    check_convertible(config, str(folder))
    architecture, pre_tokenizer = _KINDS[config["model_type"]]
    writer, text = gguf.GGUFWriter(target, architecture), _text_part(config)
    _add_shape(writer, text)
    _add_tokenizer(writer, folder, text["vocab_size"], pre_tokenizer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, text["num_hidden_layers"])
    query_heads = text["num_attention_heads"]
    heads = {"q_proj": query_heads, "k_proj": text.get("num_key_value_heads", query_heads)}
    for key, name, weights in _tensors(folder, names):
        if count := heads.get(key.split(".")[-2]):
            weights = _interleave(weights, count)
        _add_tensor(writer, name, weights)
    _finish(writer)


def convert_projector(folder: Path, target: Path) -> None:
    """Write the part of SmolVLM that turns a picture into tokens."""
    config = read_json(folder / "config.json")
    vision, pixels = config["vision_config"], read_json(folder / "preprocessor_config.json")
    layers = vision.get("num_hidden_layers", 12)  # The file leaves out transformers' defaults.
    writer = gguf.GGUFWriter(target, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(_text_part(config)["hidden_size"])
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_preproc_image_size(LONGEST_SIDE)
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision.get("intermediate_size", 3072))
    writer.add_vision_block_count(layers)
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision.get("layer_norm_eps", 1e-6))
    writer.add_vision_image_mean(pixels["image_mean"])
    writer.add_vision_image_std(pixels["image_std"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_use_gelu(True)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, layers)
    for key, name, weights in _tensors(folder, names):
        _add_tensor(writer, name, weights, exact=".embeddings." in key)
    _finish(writer)


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"The model's {path.name} cannot be read: {error}") from error


def _text_part(config: dict[str, Any]) -> dict[str, Any]:
    return dict(config.get("text_config", config))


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


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int, pre_tokenizer: str) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    if (tokenizer.get("decoder") or {}).get("type") != "ByteLevel":
        raise InputError(
            f"{folder} cannot be converted: its tokenizer is not byte-level BPE. "
            "Name a GGUF build of the model instead."
        )
    added = {token["id"]: token for token in tokenizer["added_tokens"]}
    tokens = {index: text for text, index in tokenizer["model"]["vocab"].items()}
    tokens |= {index: token["content"] for index, token in added.items()}
    # Control tokens are removed from replies, so `<think>` must not be marked as one.
    kinds = {
        index: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for index, token in added.items()
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([tokens.get(index, f"[PAD{index}]") for index in range(size)])
    writer.add_token_types([kinds.get(index, gguf.TokenType.NORMAL) for index in range(size)])
    gguf.SpecialVocab(folder, load_merges=True, n_vocab=size).add_to_gguf(writer, quiet=True)


def _tensors(folder: Path, names: gguf.TensorNameMap) -> Iterator[tuple[str, str, np.ndarray]]:
    """The tensors that `names` knows, each with its key in the checkpoint and its name in GGUF."""
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, framework="numpy") as tensors:
            # With `disable=None`, the bar is drawn only in a terminal.
            for key in tqdm(tensors.keys(), "Converting", unit="tensor", disable=None):
                plain_key = key.replace("text_model.", "")
                if name := names.get_name(plain_key, try_suffixes=(".weight", ".bias")):
                    yield key, name, tensors.get_tensor(key).astype(np.float32)


def _add_tensor(
    writer: gguf.GGUFWriter, name: str, weights: np.ndarray, *, exact: bool = False
) -> None:
    if exact or weights.ndim == 1:
        writer.add_tensor(name, weights)
    else:
        writer.add_tensor(name, gguf.quantize(weights, QUANTIZATION), raw_dtype=QUANTIZATION)


def _finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _interleave(weights: np.ndarray, heads: int) -> np.ndarray:
    """Reorder rows for RoPE: transformers pairs a head's two halves, llama.cpp adjacent rows."""
    halves = weights.reshape(heads, 2, -1, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)
