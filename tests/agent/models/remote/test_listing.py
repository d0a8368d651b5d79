import pytest

from agent import AgentConfig
from agent.models.base.info import ModelInfo, Prices
from agent.models.choose import choose_model


def offer(provider, context, price, status="live"):
    pricing = {"input": price, "output": 2 * price}
    return {"provider": provider, "status": status, "context_length": context, "pricing": pricing}


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [
        (":fast", ModelInfo("fast", 65_000, Prices(2, 4))),
        (":cheapest", ModelInfo("slow", 128_000, Prices(1, 2))),
        ("", ModelInfo(None, 65_000, Prices(2, 4))),
        (":unknown", ModelInfo()),
    ],
)
def test_the_routers_listing(hub, suffix, expected):
    offers = [offer("fast", 65_000, 2), offer("slow", 128_000, 1), offer("off", 9, 0.1, "error")]
    hub.listing = {"data": {"id": "org/name", "providers": offers}}
    assert choose_model(AgentConfig(model=f"org/name{suffix}")).listing == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"data": [{"id": "other"}, {"id": "m", "context_window": 8192}]}, ModelInfo(context=8192)),
        (
            {"data": [{"id": "m", "pricing": {"prompt": "0.0000003", "completion": "-1"}}]},
            ModelInfo(),
        ),
        ({"data": "?"}, ModelInfo()),
        ("<html>", ModelInfo()),
        (None, ModelInfo()),
    ],
)
def test_a_servers_listing(provider, body, expected):
    provider.listing = body
    assert choose_model(AgentConfig(model="m", base_url=provider.url)).listing == expected


def test_the_price_of_cached_input_and_a_bare_list(provider):
    pricing = {"prompt": "0.000003", "completion": "0.000015", "input_cache_read": "0.0000003"}
    provider.listing = [{"id": "m", "context_length": "200000", "pricing": pricing}]
    listing = choose_model(AgentConfig(model="m", base_url=provider.url)).listing
    assert listing == ModelInfo(None, 200_000, Prices(3, 15, 0.3))


@pytest.mark.parametrize(("kinds", "sees"), [(["text"], False), (["text", "image"], True)])
def test_a_listing_says_whether_the_model_sees(hub, kinds, sees):
    entry = {"id": "org/name", "providers": [], "architecture": {"input_modalities": kinds}}
    hub.listing = {"data": entry}
    assert choose_model(AgentConfig(model="org/name")).info.sees == sees
    assert choose_model(AgentConfig(model="org/name", vision=True)).info.sees
    hub.listing = {"data": [entry]}
    assert choose_model(AgentConfig(model="org/name", base_url=hub.url)).info.sees == sees
