"""Both network routes, against a server on loopback that fails as real providers do."""

import socket
import threading
import time
from contextlib import ExitStack, closing
from email.utils import formatdate

import pytest

from agent import AgentConfig, CancelledError, GaiaAgent, ModelError, ModelUnavailableError
from agent.core.errors import AccountError, OutageError
from agent.models.base import retry
from agent.models.choose import choose_model
from agent.models.messages import message
from tests.helpers import Http, Provider, completion, final, refusal
from tools import InputError

HELLO = [message("user", "Hello")]


def test_a_plain_call(provider, config):
    provider.script("Hi")
    reply = choose_model(config()).generate(HELLO)
    assert (reply.content, reply.token_usage.input_tokens) == ("Hi", 10)
    assert provider.paths == ["/v1/chat/completions"]
    assert provider.requests[0]["model"] == config().model
    assert provider.requests[0]["messages"] == [{"role": "user", "content": "Hello"}]


@pytest.mark.parametrize(
    "fault",
    [
        refusal(429, "Slow down"),
        refusal(500, "Oops"),
        Http(503, "<html>Waking up</html>"),
        Http(drop=True),
        Http(body={"choices": []}),
        Http(body={"error": "Overloaded"}),
        Http(body={"error": {"code": 502, "message": "Upstream"}}),
        Http(body="<html>A proxy's page</html>"),
    ],
)
def test_a_passing_fault_is_retried(provider, config, fault):
    provider.script(fault, fault, "Hi")
    assert choose_model(config()).generate(HELLO).content == "Hi"
    assert len(provider.requests) == 3


def test_an_outage_of_a_minute_costs_nothing_and_each_wait_is_announced(provider, config, clock):
    provider.script(lambda _: refusal(503, "Down") if sum(clock.waits) < 60 else "Hi")
    told = []
    model = choose_model(config())
    reply = model.generate(HELLO, cancel=clock, on_wait=lambda *wait: told.append(wait))
    assert reply.content == "Hi"
    assert told == [("The model failed (HTTP 503: Down).", wait) for wait in clock.waits]
    assert sum(clock.waits) < 90


@pytest.mark.parametrize("status", [429, 500])
def test_an_outage_ends_at_the_deadline(provider, config, clock, status):
    provider.script(refusal(status, "Oops"))
    with pytest.raises(OutageError, match=f"HTTP {status}: Oops"):
        choose_model(config(retry_deadline=300)).generate(HELLO, cancel=clock)
    assert sum(clock.waits) == pytest.approx(300)


def test_a_server_that_restarts_is_waited_for(provider, clock):
    model = choose_model(AgentConfig(model="m", base_url=provider.url))
    model.generate(HELLO)
    provider.close()
    with ExitStack() as servers:

        def restart_after_a_minute(reason, seconds):
            if sum(clock.waits) > 60:
                servers.enter_context(closing(Provider(provider.server_port))).script("Back")

        assert model.generate(HELLO, cancel=clock, on_wait=restart_after_a_minute).content == "Back"


def test_an_address_that_serves_a_web_page_pauses_soon(provider):
    provider.script(Http(body="<html>Welcome</html>"))
    with pytest.raises(ModelUnavailableError, match="Check --model and --base-url"):
        choose_model(AgentConfig(model="m", base_url=provider.url)).generate(HELLO)
    assert len(provider.requests) == retry.MAX_TRIES


def test_retry_after_is_honoured_as_seconds_and_as_a_date(provider, config, clock):
    later = formatdate(time.time() + 300, usegmt=True)
    provider.script(
        refusal(429, "Wait", Retry_After=7), refusal(503, "Wait", Retry_After=later), "Hi"
    )
    choose_model(config()).generate(HELLO, cancel=clock)
    assert clock.waits == [7, pytest.approx(300, abs=60)]


def test_a_wait_past_the_deadline_is_not_started(provider, config):
    provider.script(refusal(429, "Tomorrow", Retry_After=86400))
    with pytest.raises(AccountError, match=r"(?s)86400 s.*Wait 24 hours"):
        choose_model(config()).generate(HELLO)
    assert len(provider.requests) == 1


def test_a_dripping_reply_is_timed_as_a_whole(provider, config):
    provider.script(Http(body=completion("Slow"), drip=0.2), "Quick")
    assert choose_model(config(request_timeout=1)).generate(HELLO).content == "Quick"


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (refusal(401, "Bad key"), ModelUnavailableError, "was refused"),
        (refusal(402, "Request 4291: rate limit"), ModelUnavailableError, "Add credit"),
        (
            Http(429, {"error": {"message": "Pay", "code": "insufficient_quota"}}),
            ModelUnavailableError,
            "credit",
        ),
        (refusal(400, "You sent 142900 tokens; rate limit"), ModelError, "142900"),
        (
            refusal(400, "Maximum context length is 2000; lower max_tokens"),
            ModelError,
            "cannot fit",
        ),
        (refusal(413, "Request too large"), ModelError, "cannot fit"),
        (refusal(404, "DeploymentNotFound"), ModelUnavailableError, "Check --model"),
    ],
)
def test_a_refusal_is_final_and_says_what_to_do(provider, config, fault, kind, words):
    provider.script(fault)
    with pytest.raises(ModelError, match=words) as raised:
        choose_model(config(max_tokens=50)).generate(HELLO)
    assert isinstance(raised.value, ModelUnavailableError) == (kind is ModelUnavailableError)
    assert len(provider.requests) == 1


@pytest.mark.parametrize("field", ["stop", "temperature", "reasoning_effort"])
def test_a_refused_optional_field_is_dropped_and_remembered(provider, config, field):
    provider.script(
        lambda request: refusal(400, f"Unsupported: '{field}'") if field in request else "Hi"
    )
    model = choose_model(config(temperature=0.5, reasoning_effort="low"))
    for _ in range(2):
        assert model.generate(HELLO, stop_sequences=["x"]).content == "Hi"
    assert [field in request for request in provider.requests] == [True, False, False]


def test_a_reply_without_usage_is_kept(provider, config):
    provider.script(Http(body={"choices": [{"message": {"content": final("6 * 7")}}]}))
    assert GaiaAgent(config())("What is six times seven?") == "42"


def test_a_native_tool_call_is_understood(provider, config):
    call = {"function": {"name": "final_answer", "arguments": '{"answer": "Oslo"}'}}
    provider.script(Http(body={"choices": [{"message": {"content": None, "tool_calls": [call]}}]}))
    assert GaiaAgent(config())("Which is north, Oslo or Rome?") == "Oslo"


def test_a_busy_provider_is_not_taken_for_an_empty_account(hub):
    hub.script(refusal(503, "Busy"))
    assert choose_model(AgentConfig()).model_id == "Qwen/Qwen3.8-27B"


def test_null_content_is_asked_again_without_spending_a_step(provider, config):
    provider.script(None, "<think>Cut off", final("6 * 7"))
    answer = GaiaAgent(config(max_steps=1)).answer("What is six times seven?")
    assert (answer.final, answer.stopped_by, answer.input_tokens) == ("42", "final_answer", 30)
    assert len(answer.steps) == 1


def test_cancelling_ends_a_request_under_way(provider, config):
    cancel = threading.Event()
    provider.script(lambda request: (cancel.set(), provider.closing.wait())[0])
    with pytest.raises(CancelledError):
        GaiaAgent(config()).answer("Anything?", cancel=cancel)


def test_a_server_that_is_not_there_pauses():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ModelUnavailableError, match="Cannot reach"):
            choose_model(AgentConfig(model="test", base_url=url)).generate(HELLO)


def test_each_key_goes_only_where_it_belongs(hub):
    for settings in (
        {"model": "org/name", "base_url": hub.url},
        {"model": "org/name", "base_url": hub.url, "api_key": "sk-own"},
        {"model": "org/name", "api_key": "sk-own"},
    ):
        choose_model(AgentConfig(**settings)).generate(HELLO)
    sent = [headers.get("Authorization") for headers in hub.headers]
    assert sent == [None, "Bearer sk-own", "Bearer hf_secret"]
    assert hub.headers[2]["Host"] == "router.huggingface.co"


def test_a_key_that_the_server_echoes_is_hidden(provider):
    provider.script(refusal(401, "Incorrect key: sk-own"))
    with pytest.raises(ModelUnavailableError, match=r"Incorrect key: \*\*\*"):
        choose_model(AgentConfig(model="m", base_url=provider.url, api_key="sk-own")).generate(
            HELLO
        )


def test_a_token_with_credit_gets_the_hosted_default(hub):
    model = choose_model(AgentConfig())
    assert model.model_id == "Qwen/Qwen3.8-27B"
    assert hub.requests[0]["reasoning_effort"] == "medium"


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"model": "org/name"}, ModelUnavailableError, "needs a Hugging Face token"),
        ({"model": "llama3"}, InputError, "--base-url"),
        ({"base_url": "http://127.0.0.1:1"}, InputError, "needs --model"),
        ({"model": "local:missing.gguf"}, InputError, "neither a file"),
        ({"model": "local:."}, InputError, "holds no .gguf"),
    ],
)
def test_a_model_that_cannot_be_chosen(settings, error, words):
    with pytest.raises(error, match=words):
        choose_model(AgentConfig(**settings))
