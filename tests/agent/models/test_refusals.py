"""Each reply in refusals.yaml, sent by a server on loopback, and what must follow from it."""

import json
import random
import re

import pytest
from PIL import Image

from agent import AgentConfig, GaiaAgent, ModelError
from agent.core.errors import AccountError, ModelUnavailableError, RefusedError, TooLongError
from agent.models.base.refusals import RequestError, table
from agent.models.choose import choose_model
from agent.models.messages import details_of, message
from tests.helpers import Http, Stream, calls, cli, code, final, refusal, write_tasks

HELLO = [message("user", "Hello")]
NOISE = Image.frombytes("RGB", (500, 400), random.Random(0).randbytes(500 * 400 * 3))
COVERED = set()


def seen(*meanings):
    """Runs a test with each reply of these meanings."""
    COVERED.update(meanings)
    return pytest.mark.parametrize(
        "reply",
        [
            pytest.param(
                refusal(status, text, **({"Retry_After": 0.01} if row.wait else {})),
                id=f"{provider}-{status}-{text[:20]}",
            )
            for row in table()
            if row.meaning in meanings
            for provider, status, text in row.seen
        ],
    )


def model_on(provider, **settings):
    return choose_model(AgentConfig(model="test", base_url=provider.url, **settings))


def pictures_in(request):
    return json.dumps(request).count("data:image/")


@pytest.mark.parametrize("row", table(), ids=lambda row: row.meaning)
def test_each_row_is_tested_and_is_the_first_to_match_its_replies(row):
    assert row.seen
    assert row.meaning in COVERED
    for _, status, text in row.seen:
        assert RequestError(status, text, "1" if row.wait else None).meaning == row.meaning


@seen("bad_key", "no_credit", "daily_limit", "no_access")
def test_a_fault_of_the_account_is_final_and_says_what_to_do(provider, reply):
    provider.script(reply)
    with pytest.raises(AccountError) as raised:
        model_on(provider, max_tokens=50).generate([message("user", "Hi", [NOISE])])
    assert reply.body["error"]["message"] in raised.value.problem
    assert raised.value.next_step
    assert len(provider.requests) == 1


@seen("temporary")
def test_a_temporary_fault_is_waited_out(provider, reply):
    provider.script(reply, reply, "Hi")
    assert model_on(provider).generate(HELLO).content == "Hi"
    assert provider.requests == [provider.requests[0]] * 3


@seen("cannot_load")
def test_a_model_that_never_loaded_pauses_soon_and_one_that_did_is_waited_for(provider, reply):
    provider.script(*[reply] * 5, "Hi", *[reply] * 6, "Back")
    model = model_on(provider)
    with pytest.raises(ModelUnavailableError, match="server's log"):
        model.generate(HELLO)
    assert [model.generate(HELLO).content for _ in range(2)] == ["Hi", "Back"]


@seen("too_long", "too_many_bytes")
def test_a_long_prompt_is_handed_back_to_be_shortened(provider, reply):
    provider.script(reply)
    with pytest.raises(TooLongError):
        model_on(provider, max_tokens=50).generate(HELLO)
    assert len(provider.requests) == 1


@seen("no_such_model")
def test_a_model_that_does_not_exist_pauses_the_run(provider, reply):
    provider.script(reply)
    with pytest.raises(ModelUnavailableError, match="Check --model"):
        model_on(provider).generate(HELLO)
    assert len(provider.requests) == 1


@seen("refused_turn")
def test_refused_turns_go_as_text_from_then_on(provider, reply):
    steps = [calls(f"n = {n}", reasoning_content=f"Thought {n}.") for n in range(3)]
    provider.script(steps[0], reply, *steps[1:], final("n + 40"))
    assert GaiaAgent(model=model_on(provider))("How many?") == "42"
    kept = [re.findall(r"Thought (\d)", json.dumps(request)) for request in provider.requests]
    assert kept == [[], ["0"], [], ["1"], ["1", "2"]]
    assert provider.requests[-1]["messages"][2]["content"] == code("n = 0")


@seen("needs_reasoning")
def test_a_turn_of_plain_text_gets_empty_reasoning_if_it_must(provider, reply):
    provider.script(code("n = 42"), reply, final("n"))
    assert GaiaAgent(model=model_on(provider))("How many?") == "42"
    assert provider.requests[2]["messages"][2]["reasoning_content"] == ""


@seen("no_system_role")
def test_the_system_prompt_goes_as_the_users_if_it_must(provider, reply):
    provider.script(reply, "Hi")
    model_on(provider).generate([message("system", "Be brief."), *HELLO])
    assert provider.requests[1]["messages"] == [{"role": "user", "content": "Be brief.\nHello"}]


@seen("cut_off")
def test_an_error_for_too_few_tokens_is_a_cut_reply(provider, reply):
    provider.script(reply)
    assert details_of(model_on(provider).generate(HELLO, max_tokens=1)).finish_reason == "length"


@seen("refusal")
def test_a_refusal_of_one_request_fails_only_that_one(provider, reply):
    provider.script(reply, "Hi")
    model = model_on(provider)
    with pytest.raises(ModelError) as raised:
        model.generate(HELLO)
    assert type(raised.value) is RefusedError
    assert model.generate(HELLO).content == "Hi"


@seen("too_many_bytes")
def test_pictures_shrink_until_the_request_is_taken(provider, reply):
    provider.script(lambda request: reply if len(json.dumps(request)) > 100_000 else "Hi")
    assert not details_of(model_on(provider).generate([message("user", "Hi", [NOISE])])).dropped
    assert len(provider.requests) > 1
    assert pictures_in(provider.requests[-1]) == 1


@seen("too_many_pictures")
def test_a_limit_on_the_number_of_pictures_is_obeyed(provider, reply):
    provider.script(lambda request: reply if pictures_in(request) > 3 else "Hi")
    model = model_on(provider)
    for _ in range(2):
        answer = model.generate([message("user", "Hi", [NOISE] * 5)])
    assert list(map(pictures_in, provider.requests)) == [5, 3, 3]
    assert "picture is left out" in provider.requests[-1]["messages"][0]["content"][1]["text"]
    assert (details_of(answer).dropped, model.info.sees) == (("pictures",), True)


@seen("cannot_see")
def test_a_model_that_cannot_see_is_sent_no_more_pictures(provider, reply):
    provider.script(lambda request: reply if pictures_in(request) else "Hi")
    model = model_on(provider)
    for _ in range(2):
        model.generate([message("user", "Hi", [NOISE])])
    assert (list(map(pictures_in, provider.requests)), model.info.sees) == ([1, 0, 0], False)


@pytest.mark.parametrize(
    "text",
    ["Bad request", "Could not process image", "Unsupported image format", "Image was flagged"],
)
def test_no_other_refusal_turns_pictures_off(provider, text):
    provider.script(refusal(400, text), "Hi")
    model = model_on(provider)
    for _ in range(2):
        model.generate([message("user", "Hi", [NOISE])])
    assert (list(map(pictures_in, provider.requests)), model.info.sees) == ([1, 0, 1], True)


@seen("renamed_max_tokens")
def test_the_cap_is_renamed(provider, reply):
    provider.script(lambda request: reply if "max_tokens" in request else "Hi")
    model = model_on(provider, max_tokens=50)
    assert [details_of(model.generate(HELLO)).dropped for _ in range(2)] == [(), ()]
    assert [request.get("max_completion_tokens") for request in provider.requests] == [None, 50, 50]


@seen("output_limit")
@pytest.mark.parametrize("cap", [None, 2048])
def test_the_cap_is_lowered_to_the_limit_and_the_prompt_is_kept(provider, reply, cap):
    provider.script(lambda request: reply if request.get("max_tokens", 9999) > 1000 else "Hi")
    model = model_on(provider, max_tokens=cap)
    model.generate(HELLO), model.generate(HELLO), model.generate(HELLO, max_tokens=5)
    assert [request.get("max_tokens") for request in provider.requests] == [cap, 1000, 1000, 5]


@seen("refused_field")
def test_a_refused_field_is_left_out(provider, reply):
    provider.script(reply, "Hi")
    model = model_on(provider, temperature=0, reasoning_effort="low")
    tools = [{"type": "function", "function": {"name": "python"}}]
    model.generate(HELLO, tools=tools), model.generate(HELLO, tools=tools)
    first, second, third = provider.requests
    (name, *_) = sorted(first.keys() - second.keys())
    said = reply.body["error"]["message"].replace("thinking", "reasoning_effort")
    assert name.removesuffix("s") in said
    assert third == second


@seen("unwanted_tool_call")
@pytest.mark.parametrize("in_stream", [False, True])
@pytest.mark.parametrize(
    ("written", "requests"),
    [
        ('{"name": "python", "arguments": {"code": "final_answer(6 * 7)"}}', 1),
        (final("6 * 7"), 1),
        ("", 2),
    ],
)
def test_what_the_model_wrote_is_used_or_asked_for_again(
    provider, reply, in_stream, written, requests
):
    body = {"error": reply.body["error"] | {"failed_generation": written, "status_code": 400}}
    event = f"event: error\ndata: {json.dumps(body)}\n\n"
    provider.script(Stream([event]) if in_stream else Http(400, body), final("6 * 7"))
    assert GaiaAgent(model=model_on(provider))("What is six times seven?") == "42"
    assert len(provider.requests) == requests


def wrapped_by_openrouter(inner):
    return {"error": {"message": "Provider returned error", "metadata": {"raw": inner}}}


@pytest.mark.parametrize(
    ("status", "body", "meaning"),
    [
        (400, [{"error": {"code": 400, "message": "API key not valid."}}], "bad_key"),
        (400, wrapped_by_openrouter('{"error": {"message": "prompt is too long"}}'), "too_long"),
        (400, wrapped_by_openrouter("Your credit balance is too low"), "no_credit"),
        (
            429,
            [{"error": {"message": "Quota", "details": [{"violations": [{"quotaId": "PerDay"}]}]}}],
            "daily_limit",
        ),
        (200, {"error": {"code": "402", "message": "Pay"}}, "no_credit"),
        (422, {"detail": [{"msg": "Odd", "input": {"message": "token limit"}}]}, "refused_field"),
        (500, "[" * 100_000, "temporary"),
    ],
    ids=range(7),
)
def test_the_cause_is_found_wherever_the_provider_puts_it(status, body, meaning):
    assert RequestError.of(status, body).meaning == meaning


@pytest.mark.slow
def test_a_bad_key_that_comes_as_400_pauses_a_run_at_its_first_task(provider, tmp_path):
    provider.script(Http(400, [{"error": {"message": "API key not valid."}}]))
    done = cli("eval", write_tasks(tmp_path / "t.jsonl", 3), "--json", *provider.flags)
    assert (done.returncode, json.loads(done.stdout)["pending"]) == (1, 3)
    assert "GAIA_AGENT_API_KEY" in done.stderr
    assert len(provider.requests) == 1
