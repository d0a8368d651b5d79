"""What is known about a model: its context length, whether it takes pictures, and its prices."""

from dataclasses import dataclass
from typing import Any, Literal

Tier = Literal["tiny", "small", "full"]

# The names for the context length in vLLM, Groq, OpenRouter, Mistral, Anthropic and llama.cpp.
_CONTEXT_NAMES = (
    "max_model_len", "context_window", "context_length", "max_context_length",
    "max_input_tokens", "n_ctx",
)  # fmt: skip


@dataclass(frozen=True)
class ModelInfo:
    """Whatever is not known is None. Prices are in dollars for a million tokens."""

    provider: str | None = None
    context: int | None = None
    input_price: float | None = None
    output_price: float | None = None
    cached_price: float | None = None
    """The price of input that the provider had in its cache."""
    sees: bool = False
    tier: Tier = "full"
    """Small and tiny models get prompts of their own, and fewer steps."""
    takes_grammar: bool = False
    """Whether a llama.cpp grammar can constrain the model's reply."""


def info_of(model: object) -> ModelInfo:
    """The `info` of one of our models. Any other smolagents model gets the defaults."""
    info = getattr(model, "info", None)
    return info if isinstance(info, ModelInfo) else ModelInfo()


def hub_listing(body: Any, provider: str) -> ModelInfo:
    """Parse the router's `/v1/models/ID`. `provider` is the provider or policy after the colon.

    With a policy such as `fastest`, or no name, the router picks a provider for each request. So
    assume the shortest context and the highest prices among those that it may pick.
    """
    model = body.get("data", body)
    offers = [offer for offer in model["providers"] if offer.get("status", "live") == "live"]
    priced = [offer for offer in offers if offer.get("pricing")]
    if provider == "cheapest" and priced:
        offers = [min(priced, key=lambda offer: offer["pricing"]["output"])]
    elif provider not in ("", "fastest", "preferred", "cheapest"):
        offers = [offer for offer in offers if offer["provider"] == provider]
    prices = [offer["pricing"] for offer in offers if offer.get("pricing")]
    return ModelInfo(
        provider=offers[0]["provider"] if len(offers) == 1 else None,
        context=min(filter(None, (offer.get("context_length") for offer in offers)), default=None),
        input_price=max((float(price["input"]) for price in prices), default=None),
        output_price=max((float(price["output"]) for price in prices), default=None),
    )


def server_entry(body: Any, model_id: str) -> dict[str, Any]:
    """The model's entry in a server's `/models`, or an empty dict if it is not listed."""
    entries = body if isinstance(body, list) else body["data"]
    return {entry["id"]: entry for entry in entries}.get(model_id) or {}


def server_listing(entry: dict[str, Any]) -> ModelInfo:
    named = entry | (entry.get("meta") or {})
    lengths = (int(named[name]) for name in _CONTEXT_NAMES if named.get(name))
    pricing = entry.get("pricing") or {}  # Prices per token. OpenRouter gives -1 if they vary.
    listed = (pricing.get(name) for name in ("prompt", "completion", "input_cache_read"))
    prices = [-1 if price is None else float(price) * 1e6 for price in listed]
    input_price, output_price, cached = (round(p, 6) if p >= 0 else None for p in prices)
    context = next((length for length in lengths if length > 0), None)
    return ModelInfo(None, context, input_price, output_price, cached)


def listed_sight(entry: dict[str, Any]) -> bool | None:
    """Whether a listing says that the model takes pictures. None if it does not say."""
    kinds = (entry | (entry.get("architecture") or {})).get("input_modalities")
    return "image" in kinds if kinds else None
