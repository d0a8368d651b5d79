"""From the boxes at the top of the page to the agent's settings."""

import pytest

from agent import AgentConfig
from agent.models.remote.providers import PROVIDERS
from agent.models.remote.server import HOSTED_DEFAULT
from cli.main import main
from tools import InputError
from ui.model_choice import ModelChoice, choice_of


@pytest.fixture
def config(monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_API_KEY", "owners-key")
    return AgentConfig(model="big", base_url="http://127.0.0.1:9/v1", max_steps=3, input_price=5)


@pytest.mark.parametrize(
    ("choice", "model", "base_url", "key"),
    [
        (ModelChoice(), "big", "http://127.0.0.1:9/v1", "owners-key"),
        (ModelChoice(model="small"), "small", "http://127.0.0.1:9/v1", "owners-key"),
        (ModelChoice("Groq", "m", "http://127.0.0.1:8", "gsk"), "groq:m", None, None),
        (ModelChoice("OpenAI", "openai:m", key="sk"), "openai:m", None, None),
        (
            ModelChoice("Another server", "m", "http://127.0.0.1:8", "k"),
            "m",
            "http://127.0.0.1:8",
            "k",
        ),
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


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=PROVIDERS)
def test_a_typed_key_becomes_that_providers_alone(config, provider, capsys):
    chosen = ModelChoice(provider.title, key="typed").apply(config)
    assert chosen.model == f"{provider.name}:{provider.model}"
    assert (provider.key(chosen), chosen.secrets()) == ("typed", ["typed"])
    assert choice_of(chosen.model, None) == ModelChoice(provider.title, provider.model)
    assert choice_of("m", provider.address) == ModelChoice(provider.title, "m")
    with pytest.raises(SystemExit):
        main(["app", "--help"])
    assert provider.name in capsys.readouterr().out


def test_with_no_key_typed_a_provider_gets_the_one_from_its_variable(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "from-the-variable")
    assert ModelChoice("Anthropic").apply(AgentConfig()).secrets() == ["from-the-variable"]
    assert ModelChoice("Anthropic", key="typed").apply(AgentConfig()).secrets() == ["typed"]


@pytest.mark.parametrize("choice", [ModelChoice("Gemini", key="k"), ModelChoice(model="gemini:m")])
def test_one_providers_headers_do_not_go_to_another(choice):
    config = AgentConfig(model="openai:m", extra_headers={"X-Key": "secret"}, reader_model="groq:m")
    assert ModelChoice(model="openai:other").apply(config).extra_headers
    chosen = choice.apply(config)
    assert (chosen.extra_headers, chosen.reader_model) == ({}, "groq:m")


@pytest.mark.parametrize("own_address", [None, "http://127.0.0.1:7/v1"])
def test_the_format_models_key_stays_with_its_server(own_address):
    config = AgentConfig(format_model="small", format_api_key="key", format_base_url=own_address)
    formatter = ModelChoice("Ollama", "m").apply(config).for_role("format")
    assert (formatter and formatter.base_url) == own_address


def test_groq_with_no_model_typed_fits_the_free_tier(config):
    chosen = ModelChoice("Groq", key="gsk").apply(config)
    assert (chosen.model, chosen.context_tokens) == (f"groq:{PROVIDERS['groq'].model}", 8000)
    assert ModelChoice("Groq", "m", key="gsk").apply(config).context_tokens is None


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        (ModelChoice("Groq", "m"), "Paste your Groq API key"),
        (ModelChoice("Groq", "m", key="gsk\u200b"), "The API key holds a character"),
        (ModelChoice("Ollama"), "Type the model's name"),
        (ModelChoice("Another server", "m"), "Type the server's address"),
        (ModelChoice("Ollama", "m", "localhost:11434"), "The address must start with http"),
    ],
)
def test_a_box_that_is_empty_or_wrong_is_named(config, choice, words):
    with pytest.raises(InputError, match=words):
        choice.apply(config)


def test_a_runs_server_is_found_in_the_list():
    assert choice_of("m", "http://localhost:11434/v1/").base_url == "http://localhost:11434/v1"
    assert choice_of("m", "http://127.0.0.1:8").provider == "Another server"
    assert choice_of("org/name:groq", None) == ModelChoice()
