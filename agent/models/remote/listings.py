"""A model's context, prices and sight, from its server's listing or else from genai-prices."""

from dataclasses import replace
from typing import Any

from agent.models.base.info import ModelInfo, Prices

# The names for the context length in vLLM, Groq, OpenRouter, Mistral, Anthropic and llama.cpp.
_CONTEXT_NAMES = (
    "max_model_len", "context_window", "context_length", "max_context_length",
    "max_input_tokens", "n_ctx",
)  # fmt: skip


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
        prices=Prices.of(
            max((float(price["input"]) for price in prices), default=None),
            max((float(price["output"]) for price in prices), default=None),
        ),
    )


def server_entry(body: Any, model_id: str) -> dict[str, Any]:
    """The model's entry in a server's `/models`, or an empty dict if it is not listed."""
    entries = body if isinstance(body, list) else body["data"]
    return {entry["id"]: entry for entry in entries}.get(model_id) or {}


def server_listing(entry: dict[str, Any]) -> ModelInfo:
    named = entry | (entry.get("meta") or {})
    lengths = (int(named[name]) for name in _CONTEXT_NAMES if named.get(name))
    pricing = entry.get("pricing") or {}  # Prices per token. OpenRouter gives -1 if they vary.
    names = ("prompt", "completion", "input_cache_read", "input_cache_write")
    listed = (-1 if pricing.get(name) is None else float(pricing[name]) * 1e6 for name in names)
    prices = Prices.of(*(round(price, 6) if price >= 0 else None for price in listed))
    return ModelInfo(None, next((length for length in lengths if length > 0), None), prices)


def listed_sight(entry: dict[str, Any]) -> bool | None:
    """Whether a listing says that the model takes pictures. None if it does not say."""
    kinds = (entry | (entry.get("architecture") or {})).get("input_modalities")
    return "image" in kinds if kinds else None


def with_known_facts(listing: ModelInfo, model: str, provider: str | None, url: str) -> ModelInfo:
    """Fill in what `listing` lacks from genai-prices, by the provider's id or address."""
    if listing.context and listing.prices:
        return listing
    import genai_prices

    where: dict[str, Any] = {"provider_id": provider} if provider else {"provider_api_url": url}
    try:
        known = genai_prices.calc_price(genai_prices.Usage(), model, **where)
    except LookupError:
        return listing
    context = listing.context or known.model.context_window
    return replace(listing, context=context, prices=listing.prices or _prices(known.model_price))


def _prices(known: Any) -> Prices | None:
    """A few prices rise more than once with the prompt's length. Only the first rise is kept."""
    names = ("input_mtok", "output_mtok", "cache_read_mtok", "cache_write_mtok")
    usual, higher, start = [], [], None
    for price in (getattr(known, name, None) for name in names):
        usual.append(None if price is None else float(getattr(price, "base", price)))
        tiers = getattr(price, "tiers", None)
        higher.append(float(tiers[0].price) if tiers else usual[-1])
        start = tiers[0].start if tiers else start
    prices, long = Prices.of(*usual), Prices.of(*higher)
    return replace(prices, long=(start, long)) if prices and long and start else prices
