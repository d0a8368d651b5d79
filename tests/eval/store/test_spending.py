"""All that is paid for is counted, at its price, and nothing is paid for after a fatal error."""

import threading
from pathlib import Path

import pytest

from agent import AgentConfig, CancelledError, GaiaAgent, ModelUnavailableError
from eval import evaluate
from eval.run.budget import Budget
from tests.claude import events
from tests.eval.store.pausing import NO_CREDIT, last_prompt, run
from tests.helpers import Stream, chunk, code, final, refusal, streamed, write_tasks
from tests.internet import html


def counts(sent, written=0):
    return {"prompt_tokens": sent, "completion_tokens": written}


def broken(sent, *more):
    return Stream([chunk("Let me") | {"usage": counts(sent)}, *more])


@pytest.mark.parametrize(
    ("own", "dollars"),
    [({}, 0.6 + 0.015 + 1.5 + 0.0225), ({"input_price": 1, "output_price": 0}, 0.45)],
)
def test_a_long_prompt_has_its_higher_price(provider, own, dollars):
    def reply(text, sent):
        usage = {"input_tokens": sent, "output_tokens": 1000}
        return Stream(list(events([{"type": "text", "text": text}], usage)))

    provider.script(reply(code("n = 2"), 200_000), reply(final("n"), 250_000))
    settings = {"model": "anthropic:claude-sonnet-4-5", "anthropic_base_url": provider.url}
    done = evaluate(write_tasks(Path("t.jsonl"), 1), config=settings | own, out="run")
    assert done.summary()["cost"] == pytest.approx(dollars)


def test_a_stream_that_fails_is_counted_once_over_a_pause(provider):
    provider.script(code("n = 42"), broken(500), NO_CREDIT, broken(7000), final("n"))
    spent = [sum(one.input_tokens for one in run(provider)[1].attempts) for _ in range(2)]
    assert spent == [510, 7520]


def test_streams_that_keep_failing_stop_at_the_budget(provider):
    provider.script(broken(500))
    paused, _ = run(provider, budget=Budget(max_tokens=900), retry_deadline=5)
    assert ("1,000 tokens" in paused, len(provider.requests)) == (True, 2)


def test_a_stream_that_is_stopped_is_counted(provider):
    cancel = threading.Event()

    def stopped():
        yield from broken(500, 0.5).events
        cancel.set()
        yield 100

    provider.script(Stream(stopped()))
    with pytest.raises(CancelledError) as raised:
        GaiaAgent(AgentConfig(model="m", base_url=provider.url)).answer("How many?", cancel=cancel)
    assert raised.value.input_tokens == 500


@pytest.mark.parametrize(
    "read",
    [
        "found = visit_page('a.example/', question='How old?')",
        "open('a.txt', 'w').write('The pier is old. ' * 2000)\n"
        "found = read_file('a.txt', question='How old?')",
    ],
)
def test_a_readers_tokens_count_once_towards_the_limit_after_a_pause(provider, internet, read):
    internet.serve("a.example/", html("<p>The pier is old.</p>" * 2000))
    found = streamed('It is old: "The pier is old."', usage=counts(15_000))
    step = streamed(code("n = 42"), usage=counts(12_000))
    provider.script(code(read), found, step, NO_CREDIT, step, final("n"))
    for _ in range(2):
        _, stored = run(provider, token_limit=30_000)
    result = stored.results["t0"]
    assert (result.answer, result.stopped_by, result.flags) == ("42", "token_limit", [])
    assert provider.requests[4] == provider.requests[3]
    assert "No steps are left" in last_prompt(provider)


def test_a_fatal_error_stops_the_other_attempts_of_a_vote(provider):
    asked = threading.Event()

    def reply(request):
        if request["model"] == "b":
            asked.wait(60)
            return refusal(401, "Incorrect API key")
        asked.set()
        return code("import time\ntime.sleep(0.5)")

    provider.script(reply)
    with pytest.raises(ModelUnavailableError) as raised:
        GaiaAgent(AgentConfig(base_url=provider.url, vote_models="a,b", max_steps=5))("How many?")
    assert (len(provider.requests), raised.value.input_tokens) == (2, 10)
