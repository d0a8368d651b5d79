import os
import socket

import httpx2
import huggingface_hub
import pytest
from huggingface_hub.utils._http import default_client_factory
from hypothesis import settings

from tests.helpers import Provider
from tests.internet import Internet
from tools.media.speech import find_model
from tools.web.http.pacing import PACER
from tools.web.search.search import PAUSES

SECRETS = (
    "HF_TOKEN",
    "HUGGING_FACE_HUB_TOKEN",
    "SERPER_API_KEY",
    "TAVILY_API_KEY",
    "BRAVE_API_KEY",
)
PROVIDERS = ("ANTHROPIC_", "OPENAI_", "GEMINI_", "GOOGLE_API_", "GROQ_", "OPENROUTER_", "DEEPSEEK_")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=300
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's settings, token or .env, or writes in the checkout."""
    for name in list(os.environ):
        if name.startswith(("GAIA_AGENT_", *PROVIDERS)) or name in SECRETS:
            monkeypatch.delenv(name)
    monkeypatch.setenv("HF_TOKEN_PATH", str(tmp_path / "no-token"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("GAIA_AGENT_WEB_CACHE", str(tmp_path / "web-cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def internet(tmp_path, monkeypatch):
    """The whole web is one server on loopback, and no other name can even be looked up."""
    server = Internet(tmp_path / "authority.pem")
    for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    look_up = socket.getaddrinfo

    def only_loopback(host, *args, **options):
        if host not in ("127.0.0.1", "localhost"):
            options["flags"] = socket.AI_NUMERICHOST
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    PAUSES.clear()
    PACER.__init__()  # Each test starts with its turns unused.
    yield server
    server.close()


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.close()


@pytest.fixture
def votes_in_turn(monkeypatch):
    """The attempts of a vote run one after another, so that a script's order holds."""
    monkeypatch.setattr("agent.GaiaAgent._serves_many", lambda self: False)


@pytest.fixture
def hub(provider, monkeypatch):
    """Everything that huggingface_hub sends arrives at `provider` instead."""

    def to_loopback(request):
        request.url = request.url.copy_with(
            scheme="http", host="127.0.0.1", port=provider.server_port
        )

    huggingface_hub.set_client_factory(
        lambda: httpx2.Client(event_hooks={"request": [to_loopback]})
    )
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    yield provider
    huggingface_hub.set_client_factory(default_client_factory)


@pytest.fixture
def empty_hub_cache(tmp_path, monkeypatch):
    find_model.cache_clear()
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
