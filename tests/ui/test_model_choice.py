"""From the boxes at the top of the page to the agent's settings."""

import pytest

from agent import AgentConfig
from agent.models.remote.server import HOSTED_DEFAULT
from tools import InputError
from ui.model_choice import PROVIDERS, ModelChoice, choice_of

GROQ = "https://api.groq.com/openai/v1"


@pytest.fixture
def config(monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_API_KEY", "owners-key")
    return AgentConfig(model="big", base_url="http://127.0.0.1:9/v1", max_steps=3, input_price=5)


@pytest.mark.parametrize(
    ("choice", "model", "base_url", "key"),
    [
        (ModelChoice(), "big", "http://127.0.0.1:9/v1", "owners-key"),
        (ModelChoice(model="small"), "small", "http://127.0.0.1:9/v1", "owners-key"),
        (ModelChoice("Groq", "m", "http://127.0.0.1:8", "gsk"), "m", GROQ, "gsk"),
        (ModelChoice("OpenRouter", "m", key="or"), "m", "https://openrouter.ai/api/v1", "or"),
        (ModelChoice("Ollama", "m"), "m", "http://localhost:11434/v1", None),
        (ModelChoice("Ollama", "m", "http://127.0.0.1:8/v1/"), "m", "http://127.0.0.1:8/v1", None),
        (ModelChoice("Hugging Face"), HOSTED_DEFAULT, None, None),
        (ModelChoice("Embedded"), "local", None, None),
        (ModelChoice("Embedded", "org/name"), "local:org/name", None, None),
    ],
)
def test_a_server_gets_its_own_key_and_never_anothers(config, choice, model, base_url, key):
    chosen = choice.apply(config)
    assert (chosen.model, chosen.base_url, chosen.max_steps) == (model, base_url, 3)
    assert (chosen.api_key and chosen.api_key.get_secret_value()) == key
    assert chosen.input_price == (5 if key == "owners-key" else None)


@pytest.mark.parametrize("own_address", [None, "http://127.0.0.1:7/v1"])
def test_the_format_models_key_stays_with_its_server(own_address):
    config = AgentConfig(format_model="small", format_api_key="key", format_base_url=own_address)
    formatter = ModelChoice("Ollama", "m").apply(config).for_role("format")
    assert (formatter and formatter.base_url) == own_address


def test_groq_with_no_model_typed_fits_the_free_tier(config):
    chosen = ModelChoice("Groq", key="gsk").apply(config)
    assert (chosen.model, chosen.context_tokens) == (PROVIDERS["Groq"].model, 8000)
    assert ModelChoice("Groq", "m", key="gsk").apply(config).context_tokens is None


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        (ModelChoice("Groq", "m"), "Paste your Groq API key"),
        (ModelChoice("Groq", "m", key="gsk\u200b"), "The API key holds a character"),
        (ModelChoice("OpenRouter", key="or"), "Type the model's name"),
        (ModelChoice("Another server", "m"), "Type the server's address"),
        (ModelChoice("Ollama", "m", "localhost:11434"), "The address must start with http"),
    ],
)
def test_a_box_that_is_empty_or_wrong_is_named(config, choice, words):
    with pytest.raises(InputError, match=words):
        choice.apply(config)


def test_every_providers_settings_are_valid_and_its_address_leads_back_to_it():
    for name, provider in PROVIDERS.items():
        AgentConfig(**provider.settings)
        assert not provider.address or choice_of("m", provider.address).provider == name
