"""Convert an original Whisper checkpoint for faster-whisper. The official tool needs PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file

Weights = dict[str, np.ndarray]


def convert(folder: Path, target: Path) -> None:
    config, generation, tokenizer = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "generation_config", "tokenizer")
    )
    stored = load_file(folder / "model.safetensors")
    weights = {name.removeprefix("model."): w.astype(np.float32) for name, w in stored.items()}
    sides = ("encoder", "decoder")
    spec = WhisperSpec(*(config[f"{s}_{n}"] for s in sides for n in ("layers", "attention_heads")))
    for side in sides:
        _fill_stack(getattr(spec, side), weights, side)
    _fill(spec.encoder.conv1, weights, "encoder.conv1")
    _fill(spec.encoder.conv2, weights, "encoder.conv2")
    embeddings = weights["decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    tokens = {index: text for text, index in tokenizer["model"]["vocab"].items()}
    tokens |= {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(len(embeddings) - len(tokens))]
    spec.register_vocabulary([tokens[index] for index in sorted(tokens)] + timestamps)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads")
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(exist_ok=True)
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(folder / name, target / name)


def _fill_stack(stack: Any, weights: Weights, side: str) -> None:
    stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    _fill_norm(stack.layer_norm, weights, f"{side}.layer_norm")
    for index, layer in enumerate(stack.layer):
        name = f"{side}.layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", ["qkv"])
        if side == "decoder":
            _fill_attention(layer.attention, weights, f"{name}.encoder_attn", ["q", "kv"])
        _fill(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill(layer.ffn.linear_1, weights, f"{name}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _fill_attention(attention: Any, weights: Weights, name: str, fused: list[str]) -> None:
    """Fill an attention layer. CTranslate2 stacks the projections that read the same input."""
    for linear, group in zip(attention.linear, fused, strict=False):
        _fill(linear, weights, *(f"{name}.{letter}_proj" for letter in group))
    _fill(attention.linear[-1], weights, f"{name}.out_proj")
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")


def _fill(layer: Any, weights: Weights, *names: str) -> None:
    layer.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    # Whisper's key projections have no bias, so zeros are used.
    no_bias = np.zeros(len(layer.weight) // len(names), np.float32)
    layer.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
