"""Score how well passages answer a query, also where they use other words than it does.

The model is a BERT cross-encoder of 23 million parameters. NumPy runs it, since PyTorch would add
gigabytes to the install.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from agent.models.embedded.weights import from_hub
from tools.base.hub import downloading

REPO = "cross-encoder/ms-marco-MiniLM-L6-v2"
_LAYERS, _HEADS, _WIDTH = 6, 12, 384
_MOST_TOKENS = 192


class Reranker:
    """Downloads the model once (90 MB), and loads it at the first call."""

    def __init__(self, token: str | None = None) -> None:
        with downloading(REPO):
            self._tokenizer_file = from_hub(f"{REPO}/tokenizer.json", token)
            self._weights_file = from_hub(f"{REPO}/model.safetensors", token)

    def __call__(self, query: str, passages: Sequence[str]) -> list[float]:
        """A score for each passage, from about -11 for none of the answer to about 11."""
        return [self._score(query, passage) for passage in passages]

    def _score(self, query: str, passage: str) -> float:
        # The tokenizer refuses a lone surrogate, which a page may hold.
        query, passage = (text.encode(errors="replace").decode() for text in (query, passage))
        tokens = self._tokenizer.encode(query, passage)
        rows = {"word": tokens.ids, "token_type": tokens.type_ids, "position": range(len(tokens))}
        embedded = [
            self._weights[f"bert.embeddings.{kind}_embeddings.weight"][list(indexes)]
            for kind, indexes in rows.items()
        ]
        states = self._normalised(np.sum(embedded, axis=0), "bert.embeddings")
        for number in range(_LAYERS):
            layer = f"bert.encoder.layer.{number}"
            attended = self._attention(states, f"{layer}.attention.self")
            states = self._added(states, attended, f"{layer}.attention.output")
            widened = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._added(states, widened, f"{layer}.output")
        pooled = np.tanh(self._linear(states[0], "bert.pooler.dense"))
        return float(self._linear(pooled, "classifier")[0])

    def _attention(self, states: np.ndarray, name: str) -> np.ndarray:
        queries, keys, values = (
            self._linear(states, f"{name}.{part}").reshape(len(states), _HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        logits = queries @ keys.swapaxes(1, 2) / (_WIDTH / _HEADS) ** 0.5
        weights = np.exp(logits - logits.max(-1, keepdims=True))
        weights /= weights.sum(-1, keepdims=True)
        return np.asarray(weights @ values).swapaxes(0, 1).reshape(states.shape)

    def _added(self, states: np.ndarray, change: np.ndarray, name: str) -> np.ndarray:
        return self._normalised(states + self._linear(change, f"{name}.dense"), name)

    def _linear(self, states: np.ndarray, name: str) -> np.ndarray:
        weight, bias = self._weight_and_bias(name)
        return np.asarray(states @ weight.T + bias)

    def _normalised(self, states: np.ndarray, name: str) -> np.ndarray:
        weight, bias = self._weight_and_bias(f"{name}.LayerNorm")
        centred = states - states.mean(-1, keepdims=True)
        return np.asarray(centred / centred.std(-1, keepdims=True) * weight + bias)

    def _weight_and_bias(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._tokenizer_file))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return tokenizer

    @cached_property
    def _weights(self) -> dict[str, np.ndarray]:
        return load_file(self._weights_file)


def _gelu(x: np.ndarray) -> np.ndarray:
    """The usual approximation by tanh."""
    return np.asarray(0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x))))
