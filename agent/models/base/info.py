"""What is known about a model: its context length, whether it takes pictures, and its prices."""

from dataclasses import dataclass, replace

from agent.core.config import AgentConfig
from agent.core.tiers import TIERS, Tier
from tools.text.ranking import Rerank


@dataclass(frozen=True)
class Prices:
    """Dollars for a million tokens. Reading from the cache and writing to it may have their own."""

    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None
    long: "tuple[int, Prices] | None" = None
    """The most input tokens at these prices, and the prices for all of a request that has more."""

    @classmethod
    def of(
        cls,
        input: float | None,
        output: float | None,
        cached: float | None = None,
        cache_write: float | None = None,
    ) -> "Prices | None":
        return None if input is None or output is None else cls(input, output, cached, cache_write)


FREE = Prices(0, 0)


@dataclass(frozen=True)
class ModelInfo:
    """Whatever is not known is None."""

    provider: str | None = None
    context: int | None = None
    prices: Prices | None = None
    sees: bool = False
    most_pictures: int = 5
    """In one request. Some providers accept no more than the default."""
    tier: Tier = TIERS["full"]
    takes_grammar: bool = False
    """Whether a llama.cpp grammar can constrain the model's reply."""
    takes_tools: bool = False
    """Whether its code comes as a tool call."""
    rerank: Rerank | None = None
    """Scores passages for `look_up`. It comes with an embedded model."""

    @property
    def has_cheap_cache(self) -> bool:
        """Whether input from the cache is known to cost under a third of other input."""
        prices = self.prices
        return bool(prices and prices.cached is not None and prices.cached < prices.input / 3)


def info_of(model: object, config: AgentConfig | None = None) -> ModelInfo:
    """The `info` of one of our models, or else the defaults. The user's settings override it."""
    info = getattr(model, "info", None)
    info = info if isinstance(info, ModelInfo) else ModelInfo()
    if not config:
        return info
    return replace(
        info,
        context=config.context_tokens or info.context,
        prices=_with_own(info.prices, config),
        tier=TIERS[config.tier] if config.tier else info.tier,
    )


def _with_own(listed: Prices | None, config: AgentConfig) -> Prices | None:
    output = listed.output if listed and config.output_price is None else config.output_price
    if config.input_price is not None:  # The other listed prices go with the listed input.
        return Prices.of(config.input_price, output, config.cached_price)
    if not listed or output is None:
        return None
    cached = listed.cached if config.cached_price is None else config.cached_price
    long = listed.long and (listed.long[0], _with_own(listed.long[1], config) or listed)
    return replace(listed, output=output, cached=cached, long=long)
