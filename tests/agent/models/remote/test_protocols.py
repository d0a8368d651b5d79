"""Whole tasks over each protocol, against stand-ins on loopback."""

import json
import logging
import re
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image

from agent import AgentConfig, GaiaAgent, ModelError, ModelUnavailableError
from agent.models.base.info import Prices
from agent.models.choose import choose_model
from agent.models.messages import details_of, message
from agent.models.remote import server
from agent.models.remote.providers import PROVIDERS
from benchmarks import cost
from eval import evaluate, load_run
from eval.base.prices import cost_of
from eval.report.audit import audit
from eval.store.run_folder import read_run
from tests.claude import Claude, events
from tests.helpers import (
    Http,
    Scripted,
    Stream,
    calls,
    chunk,
    cli,
    code,
    completion,
    eventually,
    final,
    refusal,
    start,
    streamed,
    write_tasks,
)
from tools import InputError

HELLO = [message("user", "Hello")]
DRAW = "from PIL import Image\nImage.new('RGB', (40, 30), 'red').save('a.png')\nread_file('a.png')"
NO_CREDIT = refusal(400, "Your credit balance is too low.")
REFUSAL = Stream(list(events([], {"input_tokens": 5}, "refusal", stop_details={"category": "bio"})))


@pytest.fixture
def on(provider, monkeypatch):
    """Makes an agent. Both variables that name an address lead to `provider`."""
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url.removesuffix("/v1"))
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-anthropic")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-openai")

    def make(model, *replies, callbacks=(), **settings):
        provider.script(*replies)
        settings |= {} if ":" in model else {"base_url": provider.url}
        config = AgentConfig(model=model, **{"format_pass": "never"} | settings)
        return GaiaAgent(config, step_callbacks=list(callbacks))

    return make


def thinking_in(request):
    blocks = (block for sent in request["messages"] for block in sent["content"])
    return sum(block["type"] == "thinking" for block in blocks)


def show_pictures(step):
    step.observations_images = [Image.new("L", (20, 20), step.step_number)] * 2


class TestClaude:
    MODEL = "anthropic:claude-opus-5-5"

    def test_a_task_keeps_its_thinking_and_reads_the_cache(self, provider, on):
        claude = Claude("n = 6", DRAW, "final_answer(n * 7)")
        answer = on(self.MODEL, claude, reasoning_effort="high").answer("How many?")
        first, *_, last = provider.requests
        assert (answer.final, claude.refused, provider.paths[0]) == ("42", [], "/v1/messages")
        assert answer.steps[0].reply == f"Next step.\n{code('n = 6')}"
        assert (first["model"], first["output_config"]) == ("claude-opus-5-5", {"effort": "high"})
        assert first["thinking"] == {"type": "adaptive", "display": "summarized"}
        assert [tool["name"] for tool in first["tools"]] == ["python"]
        assert not re.search("(?i)thought|reasoning", first["system"][0]["text"])
        assert list(map(thinking_in, provider.requests)) == [0, 1, 2]
        (result,) = last["messages"][-1]["content"]
        assert [block["type"] for block in result["content"]] == ["text", "image"]
        assert answer.cached_tokens + answer.cache_write_tokens == answer.input_tokens
        assert answer.cached_tokens > answer.cache_write_tokens
        headers = provider.headers[0]
        assert (headers["x-api-key"], headers["Authorization"]) == ("made-up-anthropic", None)

    def test_an_older_model_gets_a_budget(self, provider, on):
        on("anthropic:claude-haiku-4-5-20251001", Claude("final_answer(6 * 7)"))("How many?")
        assert provider.requests[0]["thinking"] == {"type": "enabled", "budget_tokens": 8192}
        assert "interleaved-thinking" in provider.headers[0]["anthropic-beta"]

    def test_plans_notices_and_the_last_request_only_add_to_the_history(self, provider, on):
        plan = [{"type": "text", "text": "A plan."}]
        claude = Claude(plan, "n = 6", "n *= 7", plan, "pass", "final_answer(n)")
        answer = on(self.MODEL, claude, planning_interval=2, max_steps=3).answer("How many?")
        assert (answer.final, answer.stopped_by, claude.refused) == ("42", "max_steps", [])
        for before, after in pairwise(request["messages"] for request in provider.requests):
            assert after[: len(before)] == before
        result, words = provider.requests[-1]["messages"][-1]["content"]
        assert (result["type"], words["text"][:17]) == ("tool_result", "No steps are left")

    @pytest.mark.parametrize("edit", ["text", "pictures"])
    def test_void_thinking_is_never_sent_and_later_thinking_is_kept(self, provider, on, edit):
        steps = ["print('x' * 9000)" if edit == "text" else "pass"] * 24
        claude = Claude(*steps, "final_answer(6 * 7)")
        settings = {"context_tokens": 80_000} if edit == "text" else {"callbacks": [show_pictures]}
        assert (on(self.MODEL, claude, **settings)("How many?"), claude.refused) == ("42", [])
        kept = list(map(thinking_in, provider.requests))
        assert sum(after != before + 1 for before, after in pairwise(kept)) == 1
        assert min(kept[1:]) == 1  # The first block stands before the edit.

    def test_a_turn_that_ends_with_nothing_is_asked_to_go_on(self, provider, on):
        claude = Claude("n = 6", [], "n *= 7", "final_answer(n)")
        answer = on(self.MODEL, claude).answer("How many?")
        assert (answer.final, len(answer.steps), claude.refused) == ("42", 3, [])
        assert "had no code" in provider.requests[2]["messages"][-1]["content"][-1]["text"]

    def test_replies_that_only_think_are_told_so_and_lose_no_work(self, provider, on):
        thinking = [{"type": "thinking", "thinking": "Hm", "signature": ""}]
        cut = [Stream(list(events(thinking, {}, "max_tokens"))) for _ in range(3)]
        answer = on(self.MODEL, Claude("n = 42", *cut, "final_answer(n)")).answer("How many?")
        assert (answer.final, answer.stopped_by) == ("42", "no_code")
        assert "cut off" in provider.requests[2]["messages"][-1]["content"][-1]["text"]

    def test_a_second_call_of_run_may_go_on(self, on):
        claude = Claude("n = 6", "final_answer(n)", "final_answer(n * 7)")
        agent = on(self.MODEL, claude, max_steps=3)
        assert (agent.run("Six?"), agent.run("Times seven?", reset=False)) == (6, 42)
        assert claude.refused == []

    def test_the_format_pass_sends_no_temperature_and_writes_no_history(self, provider, on):
        claude = Claude(
            "final_answer(f'Of {50}, {42} were full')", [{"type": "text", "text": "42"}]
        )
        answer = on(self.MODEL, claude, format_pass="always").answer("How many were full?")
        assert (answer.final, answer.flags, claude.refused) == ("42", [], [])
        assert provider.requests[1].keys().isdisjoint({"temperature", "cache_control", "tools"})

    def test_an_effort_that_the_model_lacks_is_dropped_and_thinking_stays(self, provider, on):
        wrong = refusal(400, "This model does not support effort level 'xhigh'.")
        agent = on(self.MODEL, wrong, Claude("final_answer(6 * 7)"), reasoning_effort="xhigh")
        assert agent.answer("How many?").flags == ["dropped_reasoning_effort"]
        assert provider.requests[1].keys() & {"thinking", "output_config"} == {"thinking"}

    def test_a_stream_without_its_last_event_is_not_run(self, on):
        call = {"type": "tool_use", "id": "t", "name": "python", "input": {"code": "n = 1"}}
        cut = Stream(list(events([call], {}))[:-1])
        assert (
            on(self.MODEL, cut, Claude("final_answer(len({'n'} & {*dir()}))"))("How many?") == "0"
        )

    def test_a_refusal_is_reported_and_the_best_answer_is_still_given(self, provider, on):
        claude = Claude("n = 42\nprint('A troubling page')", REFUSAL, REFUSAL, "final_answer(n)")
        answer = on(self.MODEL, claude).answer("How many?")
        assert (answer.final, answer.stopped_by, claude.refused) == ("42", "refusal", [])
        assert "refused: bio" in answer.steps[-1].error
        assert "troubling page" not in json.dumps(provider.requests[-1]["messages"][2:])

    def test_a_model_that_refuses_everything_costs_three_requests(self, provider, on):
        answer = on(self.MODEL, REFUSAL).answer("How many?")
        assert (answer.final, answer.stopped_by, answer.input_tokens) == ("UNKNOWN", "refusal", 15)
        assert "refused: bio" in answer.steps[0].error

    def test_its_key_is_not_sent_after_a_redirect(self, provider, on):
        with pytest.raises(ModelError, match="redirects"):
            on(self.MODEL, Http(307, headers={"Location": f"{provider.url}/other"}))("How many?")
        assert provider.paths == ["/v1/messages"]

    @pytest.mark.slow
    @pytest.mark.parametrize("how", ["pause", "kill"])
    def test_turns_survive_and_the_run_reads_well(self, provider, on, tmp_path, how):
        claude = Claude("n = 1", DRAW, NO_CREDIT if how == "pause" else Stream([100]))
        provider.script(claude)
        command = (
            "eval",
            write_tasks(tmp_path / "t.jsonl", 1),
            "--model",
            self.MODEL,
            "--out",
            "run",
        )
        with start(*command, "--max-cost", "5") as process:
            eventually(lambda: not claude.steps)
            process.kill() if how == "kill" else process.communicate()
        claude.steps = ["final_answer(n + 1)"]
        assert cli(*command).returncode == 0
        assert provider.requests[-1] == provider.requests[-2]
        assert (thinking_in(provider.requests[-1]), claude.refused) == (2, [])
        run = read_run(Path("run"))
        assert (run.results["t1"].answer, audit(run)) == ("2", {})
        prices = {"input_tokens": 4, "output_tokens": 20}
        prices |= {"cache_read_input_tokens": 0.2, "cache_creation_input_tokens": 5}
        billed = sum(count * prices[name] for u in claude.usages for name, count in u.items())
        assert cost_of(run.attempts, run.info) == pytest.approx(billed / 1e6)
        cli("export", "run", "--format", "chat")
        last = json.loads(Path("run/chat.jsonl").read_bytes().splitlines()[-1])
        roles = [sent["role"] for sent in last["messages"]]
        assert roles == ["system", "user", "assistant", "tool", "assistant", "tool"]
        assert last["messages"][2]["content"] == "Next step."
        assert (last["reasoning"], "signature" in json.dumps(last)) == ("Let me see.", False)
        assert last["tool_calls"] == [
            {"name": "python", "arguments": {"code": "final_answer(n + 1)"}}
        ]

    @pytest.mark.slow
    @pytest.mark.parametrize("pictures", [False, True])
    def test_a_long_task_costs_a_quarter_of_a_stock_agents(self, pictures):
        (_, stock), (usage, ours) = cost.measure(pictures=pictures).values()
        assert usage.cached_tokens >= 0.85 * usage.input_tokens
        assert ours <= stock / 4


def response(*items, **fields):
    done = [{"type": "response.output_item.done", "item": item} for item in items]
    usage = {"input_tokens": 10, "output_tokens": 20}
    whole = {"status": "completed", "output": [], "usage": usage} | fields
    return Stream([*done, {"type": f"response.{whole['status']}", "response": whole}])


def function_call(source, number=0):
    arguments = json.dumps({"code": source})
    return {
        "type": "function_call",
        "call_id": f"c{number}",
        "name": "python",
        "arguments": arguments,
    }


class TestResponses:
    MODEL = "openai:gpt-5.4"
    REASONING = {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "gAAA"}  # noqa: RUF012
    LAST = response(function_call("final_answer(6 * 7)"))

    @pytest.mark.slow
    def test_a_task(self, provider, on):
        items = [self.REASONING, function_call(DRAW), function_call("final_answer(1)", 1)]
        assert on(self.MODEL, response(*items), self.LAST)("How many?") == "42"
        first, second = provider.requests
        assert (provider.paths[0], first["model"]) == ("/v1/responses", "gpt-5.4")
        assert provider.headers[0]["Authorization"] == "Bearer made-up-openai"
        assert (first["store"], first["reasoning"]["effort"]) == (False, "medium")
        assert second["input"][:5] == first["input"] + items
        shown, not_run = second["input"][5:]
        assert [part["type"] for part in shown["output"]] == ["input_text", "input_image"]
        assert (not_run["call_id"], "not run" in not_run["output"]) == ("c1", True)

    @pytest.mark.parametrize(
        ("said", "left"),
        [
            ("Unsupported parameter: 'reasoning.effort'", None),
            ("Verify your organization. [reasoning.summary]", ["effort", "context"]),
            ("Unsupported value: 'all_turns'. [reasoning.context]", ["effort", "summary"]),
        ],
    )
    def test_only_the_refused_part_is_left_out(self, provider, on, said, left):
        assert on(self.MODEL, refusal(400, said), self.LAST).answer("How many?").flags == []
        assert list(provider.requests[1].get("reasoning", ())) == (left or [])

    def test_a_message_goes_back_with_its_phase(self, provider, on):
        text = [{"type": "output_text", "text": "It is 42."}]
        said = {"type": "message", "role": "assistant", "phase": "final_answer", "content": text}
        assert on(self.MODEL, response(said), self.LAST)("How many?") == "42"
        assert provider.requests[1]["input"][2] == said

    def test_an_effort_that_the_model_lacks_becomes_the_nearest(self, provider, on):
        said = "'max' is not supported. Use 'none', 'low', 'high' or 'xhigh'. [reasoning.effort]"
        agent = on(self.MODEL, refusal(400, said), self.LAST, reasoning_effort="max")
        assert agent.answer("How many?").flags == ["dropped_reasoning_effort"]
        assert provider.requests[1]["reasoning"]["effort"] == "xhigh"

    def test_old_reasoning_goes_before_any_step_does(self, provider, on):
        usage = {"input_tokens": 1, "output_tokens": 30_000}
        steps = [
            response(self.REASONING, function_call(f"v{n} = 1", n), usage=usage) for n in range(9)
        ]
        on(self.MODEL, *steps, self.LAST)("How many?")
        kept = [json.dumps(request).count("gAAA") for request in provider.requests]
        assert kept == [0, 1, 2, 3, 4, 5, 6, 1, 2, 3]
        assert "v0 = 1" in json.dumps(provider.requests[-1])

    def test_a_cut_call_is_neither_run_nor_sent_back(self, provider, on):
        cut = function_call("") | {"arguments": '{"code": "final_answer(4'}
        first = response(self.REASONING, cut)  # llama.cpp calls it complete.
        answer = on(self.MODEL, first, self.LAST, max_tokens=20).answer("How many?")
        assert (answer.final, "cut off" in answer.steps[0].error) == ("42", True)
        assert {item["type"] for item in provider.requests[1]["input"]} == {"message"}

    def test_thinking_in_silence_is_not_a_broken_stream(self, provider, on):
        opened = {"type": "response.output_item.added", "item": self.REASONING}
        summary = {"type": "response.reasoning_summary_text.delta", "delta": "Hm."}
        slow = Stream([opened, summary, 1, *self.LAST.events])
        assert on(self.MODEL, slow, silence_timeout=0.3)("How many?") == "42"
        assert len(provider.requests) == 1

    def test_a_refusal_a_failure_and_the_lowest_limit(self, provider, on):
        refused = {"type": "message", "content": [{"type": "refusal", "refusal": "I cannot."}]}
        failed = response(status="failed", error={"code": "server_error", "message": "Oops"})
        reply = on(self.MODEL, failed, response(refused)).model.generate(HELLO, max_tokens=1)
        assert (details_of(reply).finish_reason, details_of(reply).refusal) == (
            "refusal",
            "I cannot.",
        )
        assert [request["max_output_tokens"] for request in provider.requests] == [16, 16]


class TestChatCompletions:
    @pytest.mark.slow
    def test_a_task(self, provider, on):
        first = calls(DRAW, "final_answer(1)", notes="A look.", reasoning_content="Hm.")
        steps = first, code("n = 42"), calls("final_answer(n)")
        assert on("m", *steps)("How many?") == "42"
        _, _, turn, result, not_run, shown, fenced, output = provider.requests[-1]["messages"]
        assert (turn["content"], turn["reasoning_content"]) == ("A look.", "Hm.")
        assert [call["id"] for call in turn["tool_calls"]] == ["call0", "call1"]
        assert (result["tool_call_id"], not_run["tool_call_id"]) == ("call0", "call1")
        assert (shown["role"], shown["content"][1]["type"]) == ("user", "image_url")
        assert (fenced["reasoning_content"], output["role"]) == ("", "user")

    def test_geminis_calls_have_no_index_and_keep_their_signatures(self, provider, on):
        signed = {"extra_content": {"google": {"thought_signature": "abc"}}}
        pieces = [
            {"id": "", "function": {"name": "python", "arguments": '{"code": '}},
            {"function": {"arguments": '"n = 42"}'}},
            signed,
            {"id": "", "function": {"name": "python", "arguments": '{"code": "n = 1"}'}},
        ]
        first = Stream([*(chunk(tool_calls=[piece]) for piece in pieces), chunk(None, "stop")])
        assert on("m", first, final("n"))("How many?") == "42"
        one, two = provider.requests[1]["messages"][2]["tool_calls"]
        assert (one["extra_content"], one["id"] != two["id"]) == (signed["extra_content"], True)

    def test_a_server_that_refuses_tools_gets_text_from_then_on(self, provider, on):
        def reply(request):
            return refusal(400, "Unknown key: tools") if "tools" in request else final("6 * 7")

        agent = on("m", reply)
        assert [agent("How many?") for _ in range(2)] == ["42", "42"]
        assert ["tools" in request for request in provider.requests] == [True, False, False]
        assert "python tool" not in provider.requests[2]["messages"][0]["content"]

    def test_a_server_that_refuses_its_own_reasoning_keeps_its_tools(self, provider, on):
        wrong = refusal(400, "messages.2.assistant.reasoning_content: property is unsupported")
        on("m", calls("n = 42", reasoning_content="Hm."), wrong, final("n"))("How many?")
        assert provider.requests[2]["messages"][2].keys() == {"role", "content", "tool_calls"}

    @pytest.mark.parametrize(
        ("settings", "offered"),
        [
            ({}, True),
            ({"actions": "text"}, False),
            ({"tier": "small"}, False),
            ({"tier": "small", "actions": "tool"}, True),
        ],
    )
    def test_who_is_offered_the_tool(self, provider, on, settings, offered):
        on("m", final("6 * 7"), **settings)("How many?")
        assert ("tools" in provider.requests[0]) == offered

    def test_a_model_of_the_users_own_stays_with_text(self):
        model = Scripted(final("6 * 7"))
        GaiaAgent(model=model)("How many?")
        assert "tools" not in model.options[0]
        with pytest.raises(InputError, match="actions"):
            GaiaAgent(AgentConfig(actions="tool"), model=model)

    def test_a_turn_goes_back_only_to_its_own_model(self, provider, on):
        reply = on("m", calls("n = 1", reasoning_content="Secret.")).model.generate(HELLO)
        reply.content = code("n = 1")
        tools = [{"type": "function", "function": {"name": "python"}}]
        on("other", "Hi").model.generate([*HELLO, reply, *HELLO], tools=tools)
        assert provider.requests[-1]["messages"][1] == {
            "role": "assistant",
            "content": reply.content,
        }

    @pytest.mark.parametrize(
        ("reply", "told"),
        [
            (streamed(final("4"), "content_filter"), "filter cut your reply off"),
            (streamed("", "function_call_filter: MALFORMED_FUNCTION_CALL"), "could not be read"),
            (
                Stream([chunk(None, "stop", tool_calls=[{"function": {"name": "python"}}])]),
                "not be read",
            ),
        ],
    )
    def test_a_broken_reply_is_not_run_and_the_model_is_told(self, on, reply, told):
        answer = on("m", reply, final("6 * 7")).answer("How many?")
        assert (answer.final, answer.stopped_by) == ("42", "final_answer")
        assert told in answer.steps[0].error

    def test_an_aborted_reply_is_asked_for_again(self, on):
        answer = on("m", streamed(final("4"), "abort"), final("6 * 7")).answer("How many?")
        assert (answer.final, len(answer.steps)) == ("42", 1)

    @pytest.mark.parametrize(
        "reply",
        [
            Http(body={"choices": [{"message": {"content": None, "refusal": "I cannot."}}]}),
            Stream([chunk(refusal="I cannot."), chunk(None, "stop")]),
            streamed("", "content_filter"),
            refusal(400, "Your input was flagged."),
        ],
    )
    def test_a_refusal_leaves_the_best_answer(self, on, reply):
        answer = on("m", code("n = 42"), reply, final("n")).answer("How many?")
        assert (answer.final, answer.stopped_by) == ("42", "refusal")

    def test_after_three_replies_without_code_the_best_answer_is_asked_for(self, provider, on):
        steps = "Hm.", "Hm.", code("n = 42"), "Hm.", "Hm.", "Hm.", final("n")
        answer = on("m", *steps).answer("How many?")
        assert (answer.final, answer.stopped_by, len(provider.requests)) == ("42", "no_code", 7)

    def test_a_refusal_in_prose_is_no_answer(self, on):
        answer = on("m", "I'm sorry, but I can't help with that request.").answer("How many?")
        assert (answer.final, answer.stopped_by) == ("UNKNOWN", "refusal")

    def test_a_reported_cost_is_preferred_and_needs_no_prices(self, provider, tmp_path):
        provider.script(streamed(final("1 + 1"), usage={"prompt_tokens": 10, "cost": 0.25}))
        tasks = write_tasks(tmp_path / "t.jsonl", 1)
        for out, prices in {"a": {}, "b": {"input_price": 1, "output_price": 1}}.items():
            evaluate(
                str(tasks), config=AgentConfig(model="m", base_url=provider.url, **prices), out=out
            )
            assert load_run(out).to_frame()["cost"].tolist() == [0.25]


class TestProviders:
    ROUTES = {"messages": "messages", "responses": "responses"}  # noqa: RUF012

    @pytest.mark.parametrize("name", PROVIDERS)
    def test_each_key_goes_only_to_its_provider(self, internet, monkeypatch, name):
        for other in PROVIDERS:
            monkeypatch.setenv(f"{other.upper()}_API_KEY", f"made-up-{other}")
        known = PROVIDERS[name]
        route = self.ROUTES.get(known.protocol, "chat/completions")
        bodies = {
            "messages": {"type": "message", "content": [{"type": "text", "text": "Hi"}]},
            "responses": {"output": [{"type": "message", "content": [{"text": "Hi"}]}]},
        }
        address = f"{known.address.removeprefix('https://')}/{route}"
        internet.serve(address, Http(body=bodies.get(route, completion("Hi"))))
        model = choose_model(AgentConfig(model=f"{name}:{known.model}", api_key="made-up-own"))
        assert (model.generate(HELLO).content, model.model_id) == ("Hi", f"{name}:{known.model}")
        sent = "".join(str(request.headers) for request in internet.requests)
        assert set(re.findall(r"made-up-(\w+)", sent)) == {name}
        assert model.info.context >= 128_000
        assert model.info.prices.input > 0

    def test_a_key_alone_chooses_no_model(self, monkeypatch):
        monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
        monkeypatch.setattr("agent.models.choose.LocalModel", lambda source, config: "embedded")
        assert choose_model(AgentConfig()) == "embedded"
        assert "made-up" not in json.dumps(AgentConfig().public())

    def test_a_mistyped_key_stops_only_its_own_provider(self, on, monkeypatch):
        monkeypatch.setenv("GROQ_API_KEY", "<your key\u2026>")
        assert on("m", final("6 * 7"))("How many?") == "42"
        with pytest.raises(InputError, match="Copy it again"):
            choose_model(AgentConfig(model="groq:m"))

    def test_a_missing_key_is_named(self):
        with pytest.raises(ModelUnavailableError, match="GEMINI_API_KEY"):
            choose_model(AgentConfig(model="gemini:any", api_key="for-base-url"))

    def test_context_and_prices(self, provider, on):
        known, unknown = (
            on(f"anthropic:claude-{name}", "").model.info for name in ("opus-5-5", "x")
        )
        assert (known.context, known.prices) == (1_000_000, Prices(4, 20, 0.2, 5))
        assert (unknown.context, unknown.prices) == (128_000, None)
        provider.listing = {"data": [{"id": "claude-opus-5-5", "max_input_tokens": 300_000}]}
        assert on("anthropic:claude-opus-5-5", "").model.info.context == 300_000

    def test_with_base_url_a_name_is_sent_as_it_is(self, provider, on):
        on("deepseek:7b", "Hi", base_url=provider.url, deepseek_api_key="k").model.generate(HELLO)
        assert provider.requests[0]["model"] == "deepseek:7b"
        assert provider.headers[0]["Authorization"] is None

    def test_anthropics_address_gets_one_hint_and_no_price_for_a_cache(self, internet, caplog):
        caplog.set_level(logging.WARNING)
        server._suggest_prefix.cache_clear()
        config = AgentConfig(model="claude-opus-5-5", base_url="https://api.anthropic.com/v1")
        infos = [choose_model(config).info for _ in range(2)]
        assert caplog.text.count("--model anthropic:claude-opus-5-5") == 1
        assert infos[0].prices == Prices(4, 20)

    def test_another_providers_role_gets_none_of_the_main_models_extras(self):
        extras = {"extra_headers": {"X-Key": "secret"}, "extra_body": {"a": 1}}
        roles = {"reader_model": "groq:m", "vision_model": "openai:eye"}
        config = AgentConfig(model="openai:m", vote_models=["org/name"], **extras, **roles)
        kept = [config.for_role(role) for role in config.roles()]
        assert {own.model: bool(own.extra_headers or own.extra_body) for own in kept} == {
            "openai:eye": True,
            "groq:m": False,
            "org/name": False,
        }
