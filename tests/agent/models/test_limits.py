"""Whole tasks on servers with little room: an old Ollama, and Groq's free tier."""

import pytest
import yaml

from agent import AgentConfig, GaiaAgent
from agent.core.errors import TooLongError
from agent.models.choose import choose_model
from agent.models.messages import message
from agent.models.remote.providers import PROVIDERS
from tests.helpers import ROOT, Http, code, final, refusal, streamed

QUESTION = "How long is the last line?"


def long_task():
    return [*(code(f"line = '{n} ' * 4000; print(line)") for n in range(8)), final("len(line)")]


def tokens_in(messages, chars_per_token):
    return int(sum(len(entry["content"]) for entry in messages) / chars_per_token)


@pytest.fixture
def old_ollama(provider):
    """It cannot be asked to refuse a long prompt, and lists the model only once that is loaded."""
    provider.pages = {"/api/ps": {"models": []}, "/api/version": {"version": "0.11.0"}}

    def serve(replies, chars_per_token):
        def reply(request):
            provider.pages["/api/ps"] = {"models": [{"name": "m:latest", "context_length": 4096}]}
            kept = list(request["messages"])
            while tokens_in(kept, chars_per_token) > 4096 and len(kept) > 2:
                del kept[1]
            text = (
                replies.pop(0) if kept == request["messages"] else final("'The question is lost'")
            )
            tokens = min(tokens_in(kept, chars_per_token), 4096)
            return streamed(text, usage={"prompt_tokens": tokens})

        provider.script(reply)
        return AgentConfig(model="m", base_url=provider.url)

    return serve


@pytest.mark.parametrize("chars_per_token", [4, 2])
def test_an_old_ollama_keeps_the_question(old_ollama, caplog, chars_per_token):
    assert GaiaAgent(old_ollama(long_task(), chars_per_token))(QUESTION) == "8000"
    assert caplog.text.count("OLLAMA_CONTEXT_LENGTH=") == 1


def test_a_first_prompt_that_an_old_ollama_cuts_is_refused(old_ollama):
    model = choose_model(old_ollama(["Hi"], 4))
    with pytest.raises(TooLongError, match="4096 tokens"):
        model.generate([message("user", "word " * 5000)])
    assert model.info.context == 4096


@pytest.mark.parametrize(
    ("route", "fault"),
    [("/v1/models", Http(503)), ("/v1/models", Http(drop=True)), ("/api/ps", Http(drop=True))],
)
def test_an_ollama_that_was_busy_at_the_start_is_still_found(old_ollama, provider, route, fault):
    config, pages = old_ollama(["Hi"], 4), provider.pages
    provider.pages = pages | {route: fault}
    model = choose_model(config)
    assert model.info.context is None
    provider.pages = pages
    model.generate([message("user", "Hi")])
    assert model.info.context == 4096


def test_the_settings_for_groqs_free_tier_fit_its_limits(provider):
    replies = long_task()

    def reply(request):
        asked = tokens_in(request["messages"], 3) + request["max_tokens"]
        fits = asked <= 8000 and request["max_tokens"] <= 1000
        return replies.pop(0) if fits else refusal(403, f"The test's limit: {asked}")

    provider.script(reply)
    file = ROOT / "examples" / "groq-free.yaml"
    assert GaiaAgent(AgentConfig.load(file, base_url=provider.url))(QUESTION) == "8000"

    groq = PROVIDERS["groq"]
    same = {"model": groq.model, "base_url": groq.address}
    assert yaml.safe_load(file.read_bytes()) == same | groq.free_tier
