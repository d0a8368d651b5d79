"""Reading a reply: streams, usage, limits on time and size, and closing the request."""

import itertools
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent import AgentConfig, CancelledError, ModelError, final_format_pass
from agent.core.errors import OutageError
from agent.models.base.refusals import RequestError
from agent.models.choose import choose_model
from agent.models.messages import Details, calls_of, details_of, message
from agent.models.remote import exchange
from agent.models.remote.chat_completions import ChatCompletion
from tests.helpers import Http, Stream, chunk, completion, refusal, streamed

HELLO = [message("user", "Hello")]
END = [chunk(None, "stop"), "data: [DONE]\n\n"]
FOREVER = 100


def test_a_stream_gives_its_text_reasoning_and_counts(provider, config):
    usage = {"prompt_tokens": 90, "completion_tokens": 7}
    usage["prompt_tokens_details"] = {"cached_tokens": 64}
    events = [
        ": keep-alive\n\n",
        {"choices": [], "model": "served-2026"},
        chunk(reasoning_content="Let me "),
        chunk(reasoning="think."),
        *map(chunk, ["Kraków\u2028", "\ud83d", "\ude00"]),
        chunk(None, "length"),
        {"choices": [], "usage": usage},
    ]
    provider.script(Stream(events))
    reply = choose_model(config()).generate(HELLO)
    assert provider.requests[0]["stream_options"] == {"include_usage": True}
    assert reply.content == "Kraków\u2028😀"
    assert (reply.token_usage.input_tokens, reply.token_usage.output_tokens) == (90, 7)
    assert reply.raw == Details("length", "Let me think.", "served-2026", 64)


def test_a_server_may_answer_with_plain_json(provider, config):
    provider.script(Http(body=completion("Hi")))
    reply = choose_model(config()).generate(HELLO)
    assert (reply.content, reply.token_usage.total_tokens, len(provider.requests)) == ("Hi", 12, 1)


def test_a_server_that_refuses_stream_options_still_streams(provider, config, caplog):
    provider.script(refusal(400, "Unknown field stream_options"), "Hi")
    assert details_of(choose_model(config()).generate(HELLO)).dropped == ()
    assert (provider.requests[1]["stream"], "stream_options" in provider.requests[1]) == (
        True,
        False,
    )
    assert not caplog.text


def test_a_streamed_tool_call_is_put_together(provider, config):
    pieces = [{"name": "f", "arguments": '{"x"'}, {"arguments": ": 1}"}]
    calls = [chunk(tool_calls=[{"index": 0, "function": piece}]) for piece in pieces]
    provider.script(Stream([*calls, *END]))
    (call,) = calls_of(choose_model(config()).generate(HELLO))
    assert (call["name"], call["arguments"]) == ("f", {"x": 1})


@pytest.mark.parametrize(
    "events",
    [
        [chunk("print(12")],
        [chunk("print(12"), {"error": {"code": 502, "message": "Upstream"}}],
        [chunk("print(12"), chunk(None, "error")],
        [chunk("print(1"), 'data: {"choi\n\n', chunk("3)"), *END],
        ["data: [DONE]\n\n"],
    ],
)
def test_a_broken_stream_is_never_taken_for_a_reply(provider, config, events):
    provider.script(Stream(events), "print(123)")
    assert choose_model(config()).generate(HELLO).content == "print(123)"


def test_a_reply_that_falls_silent_is_closed_and_asked_again(provider, config):
    provider.script(Stream([chunk("Hm"), FOREVER]), "Hi")
    assert choose_model(config(silence_timeout=1)).generate(HELLO).content == "Hi"
    assert provider.hung_up.wait(30)


def test_thinking_is_not_silence_before_the_first_word_or_while_it_arrives(provider, config):
    thoughts = [chunk(reasoning_content="Hm. "), 0.1] * 25
    provider.script(Stream([chunk(""), 2.5, *thoughts, chunk("Hi"), *END]), "Paid twice")
    assert choose_model(config(silence_timeout=2)).generate(HELLO).content == "Hi"


def test_a_complete_reply_is_kept_when_its_usage_never_comes(provider, config):
    provider.script(Stream([chunk("Hi", "stop"), FOREVER]), "Paid twice")
    assert choose_model(config(silence_timeout=1)).generate(HELLO).content == "Hi"


def test_a_reply_that_outlasts_the_timeout_is_closed_and_paid_for_only_twice(provider, config):
    provider.script(Stream([chunk("Hm"), 0.1] * 1000))
    with pytest.raises(OutageError, match="Raise request_timeout"):
        choose_model(config(request_timeout=2)).generate(HELLO)
    assert len(provider.requests) == 2
    assert provider.hung_up.wait(30)


@pytest.mark.parametrize("begun", [[], [chunk("Hm")]])
def test_cancelling_closes_the_request(provider, config, begun):
    cancel = threading.Event()

    def events():
        yield from begun
        cancel.set()
        yield FOREVER

    provider.script(Stream(events()))
    with pytest.raises(CancelledError):
        choose_model(config()).generate(HELLO, cancel=cancel)
    assert provider.hung_up.wait(30)


def test_a_connection_is_used_again_and_can_still_be_shut(provider, config):
    cancel, provider.keeps_open = threading.Event(), True
    model = choose_model(config())

    def events():
        if model.model_id != "test":  # The Hub's shared client names its socket only in a reply.
            yield chunk("Hm")
        cancel.set()
        yield FOREVER

    provider.script("One", refusal(503, "Busy"), "Two", Stream(events()), "Three")
    assert [model.generate(HELLO).content for _ in range(2)] == ["One", "Two"]
    with pytest.raises(CancelledError):
        model.generate(HELLO, cancel=cancel)
    assert provider.hung_up.wait(30)
    assert model.generate(HELLO).content == "Three"
    assert len(set(provider.ports[:4])) == 1


def test_an_idle_connection_that_the_server_closes_is_no_failure(provider):
    provider.keeps_open = True
    provider.script("One", Http(drop=True), "Two")
    model = choose_model(AgentConfig(model="m", base_url=provider.url, retry_deadline=0))
    assert [model.generate(HELLO).content for _ in range(2)] == ["One", "Two"]


def test_a_stream_that_stays_open_after_its_end_is_not_waited_for(provider, config):
    provider.script(Stream([chunk("Hi"), "data: [DONE]\n\n", FOREVER]), "Paid twice")
    assert choose_model(config()).generate(HELLO).content == "Hi"
    assert provider.hung_up.wait(30)


def test_cancelling_ends_a_wait(provider, config):
    cancel = threading.Event()
    provider.script(refusal(429, "Wait", Retry_After=500))
    with pytest.raises(CancelledError):
        choose_model(config()).generate(HELLO, cancel=cancel, on_wait=lambda *_: cancel.set())


@pytest.mark.parametrize(
    "reply",
    [
        Stream(itertools.repeat(chunk("x" * 10_000))),
        Stream(itertools.repeat("data: " + "x" * 10_000)),
        Http(body=completion("x" * 200_000)),
    ],
    ids=["endless", "one endless event", "plain"],
)
def test_a_reply_has_a_size_limit(provider, config, monkeypatch, reply):
    monkeypatch.setattr(exchange, "MAX_REPLY", 100_000)
    provider.script(reply)
    with pytest.raises(ModelError, match="passed the limit"):
        choose_model(config()).generate(HELLO)
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"prompt_tokens": 12.5, "completion_tokens": "12"}, (12, 12, 0)),
        ({"prompt_tokens": -1, "completion_tokens": float("nan")}, (0, 0, 0)),
        ({"prompt_tokens": 1e300, "completion_tokens": [3]}, (0, 0, 0)),
        ("unknown", (0, 0, 0)),
        # Gemini counts thinking only in the total, and OpenAI inside the completion.
        ({"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 512}, (10, 502, 0)),
        ({"completion_tokens": 9, "completion_tokens_details": {"reasoning_tokens": 7}}, (0, 9, 0)),
        ({"completion_tokens": 2, "completion_tokens_details": {"reasoning_tokens": 7}}, (0, 9, 0)),
        ({"prompt_tokens": 10, "prompt_cache_hit_tokens": 8}, (10, 0, 8)),
        ({"prompt_tokens": 10, "prompt_tokens_details": {"cached_tokens": 99}}, (10, 0, 10)),
    ],
)
def test_usage(usage, expected):
    reply = ChatCompletion.of(completion("Hi") | {"usage": usage}).message()
    tokens = reply.token_usage
    assert (tokens.input_tokens, tokens.output_tokens, reply.raw.cached_tokens) == expected


NAMES = """choices message delta content text usage prompt_tokens completion_tokens total_tokens
    error code tool_calls function name arguments finish_reason reasoning model loc"""
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(NAMES.split()), inner, max_size=4)
    ),
    max_leaves=10,
)


@given(JSON, JSON)
def test_any_json_is_a_reply_with_clean_counts_or_a_failed_request(delta, usage):
    try:
        reply = ChatCompletion.of({"choices": [{"message": delta}], "usage": usage}).message()
    except RequestError:
        return
    counts = reply.token_usage.input_tokens, reply.token_usage.output_tokens
    assert isinstance(reply.content, str)
    assert all(type(count) is int and count >= 0 for count in counts)


def test_the_format_pass_leaves_room_to_think_and_distrusts_a_cut_reply(provider, config):
    question, draft = "Which towns? Give a comma-separated list.", "They are Oslo and Rome."
    provider.script(lambda request: "Oslo, Rome" if request["max_tokens"] > 2000 else None)
    assert final_format_pass(question, draft, model=choose_model(config())) == "Oslo, Rome"
    provider.script(streamed("Oslo, Rome", "length"))
    assert final_format_pass(question, draft, model=choose_model(config())) == draft


def test_a_reply_that_loops_is_stopped_only_in_the_small_tier(provider, config):
    for tier, times in (("small", range(8, 14)), (None, [100])):
        provider.script(Stream([*[chunk("I will check this. ")] * 100, *END]))
        assert choose_model(config(tier=tier)).generate(HELLO).content.count("check") in times
