"""Providers' real replies, recorded by pydantic-ai and llm-anthropic. They are in TEST_DATA."""

import json

import pytest

from agent import AgentConfig, ModelError, ModelUnavailableError
from agent.core.errors import OutageError
from agent.models.choose import choose_model
from agent.models.messages import calls_of, details_of, message
from tests.helpers import TEST_DATA, Http, needs_data

pytestmark = needs_data("providers")
FOLDER = TEST_DATA / "providers"
TOOLS = [{"type": "function", "function": {"name": "f", "description": "F.", "parameters": {}}}]
HELLO = [message("system", "Be brief."), message("user", "Hello")]

# For each exchange: how the text begins, whether there is reasoning, the names of the calls, why it
# ended, and the tokens in, out, read from the cache and written to it. Or the error and its words.
EXPECTED = {
    "chat_deepseek_thinking_tool": [
        ("Let me load", True, ["load_capability"], "tool_calls", (563, 116, 512, 0)),
        ("Let me get", True, ["get_player_name", "roll_dice"], "tool_calls", (875, 79, 0, 0)),
    ],
    "chat_gemini_thought_signature": [
        ("", False, ["get_current_time"], "tool_calls", (35, 74, 0, 0)),
        ("The current time", False, [], "stop", (66, 34, 0, 0)),
    ],
    "chat_groq_error_after_text_stream": [("maybe", False, [], None, (0, 0, 0, 0))],
    "chat_groq_error_tool_use_stream": [('<tool_call>{"name"', False, [], None, (0, 0, 0, 0))],
    "chat_huggingface_cut_off": [("<think>", False, [], "length", (4, 100, 0, 0))],
    "chat_mistral_num_cached_tokens": [("", False, ["get_file"], "tool_calls", (64, 6, 32, 0))],
    "chat_mistral_thinking_stream": [("To cross", True, [], "stop", (10, 232, 0, 0))],
    "chat_ollama_reasoning": [('{ "city"', True, [], "stop", (136, 15, 0, 0))],
    "chat_openai_cache": [
        ("OK", False, [], "stop", (4020, 4, 0, 4012)),
        ("OK", False, [], "stop", (4020, 4, 4012, 0)),
    ],
    "chat_openai_error_model": [(ModelUnavailableError, "does not exist")],
    "chat_openai_error_system_role": [(ModelError, "does not support 'system'")],
    "chat_openai_tool_stream": [
        ("", False, ["get_capital"], "tool_calls", (53, 15, 0, 0)),
        ("The capital", False, [], "stop", (78, 9, 0, 0)),
    ],
    "chat_openrouter_cache_cost": [
        ("# Architectural", False, [], "length", (3214, 100, 0, 3211)),
        ("Distributed", False, [], "stop", (3329, 53, 3211, 115)),
    ],
    "chat_openrouter_empty_arguments": [
        ("I'll search", False, ["find_education_content"], "tool_calls", (568, 48, 0, 0))
    ],
    "chat_openrouter_error_429": [(OutageError, "rate-limited upstream")],
    "chat_openrouter_error_in_stream": [("", True, [], "length", (43, 21, 0, 0))],
    "chat_openrouter_signed_reasoning_stream": [("2 + 2", True, [], "stop", (43, 36, 0, 0))],
    "chat_snowflake_reasoning_details": [("15", True, [], None, (45, 73, 0, 0))],
    "messages_anthropic_cache": [
        ("# What is", False, [], "stop", (1114, 406, 1111, 0)),
        ("Python is", False, [], "stop", (1532, 33, 1111, 418)),
    ],
    "messages_anthropic_cache_write_then_read": [
        ("OK", False, [], "stop", (1592, 4, 0, 1590)),
        ("OK", False, [], "stop", (1592, 4, 1590, 0)),
    ],
    "messages_anthropic_error_effort": [(ModelError, "Supported levels: high")],
    "messages_anthropic_error_model": [(ModelUnavailableError, "claude-sonet-4-5")],
    "messages_anthropic_redacted_thinking_stream": [
        ("I notice", False, [], "stop", (92, 189, 0, 0))
    ],
    "messages_anthropic_thinking_tool": [
        ("I'll help", True, ["get_user_country"], "tool_calls", (398, 155, 0, 0)),
        ("Based on", False, [], "stop", (566, 126, 0, 0)),
    ],
    "messages_anthropic_thinking_tool_stream": [
        ("", True, ["fixed_version"], "tool_calls", (598, 92, 0, 0)),
        ("The version", False, [], "stop", (707, 89, 0, 0)),
    ],
    "responses_deepseek_error_missing_tool_output": [(ModelError, "No tool output found")],
    "responses_openai_cache": [
        ("OK", False, [], "stop", (4020, 5, 0, 4012)),
        ("OK", False, [], "stop", (4020, 5, 4012, 0)),
    ],
    "responses_openai_error_model": [(ModelUnavailableError, "does not exist")],
    "responses_openai_error_orphan_reasoning": [
        ("A single", True, [], "stop", (13, 248, 0, 0)),
        (ModelError, "required following item"),
    ],
    "responses_openai_error_temperature": [(ModelError, "Invalid 'temperature'")],
    "responses_openai_thinking_tool": [
        ("", True, ["update_plan"], "tool_calls", (124, 1926, 0, 0)),
        ("Softly", False, [], "stop", (2087, 124, 2048, 0)),
    ],
    "responses_openai_thinking_tool_stream": [
        ("I\u2019ll check", False, ["get_capital"], "tool_calls", (63, 69, 0, 0)),
        ("The capital", False, [], "stop", (147, 16, 0, 0)),
    ],
}


def recorded(name):
    return json.loads((FOLDER / f"{name}.json").read_bytes())


def replayed(provider, exchange):
    """A model whose server gives the recorded reply."""
    headers = {"Content-Type": exchange["content_type"]}
    provider.script(Http(exchange["status"], exchange["body"], headers))
    name = exchange["request"]["model"]
    settings = {
        "chat": {"model": name, "base_url": provider.url},
        "messages": {"model": f"anthropic:{name}", "anthropic_base_url": provider.url},
        "responses": {"model": f"openai:{name}", "openai_base_url": provider.url},
    }
    return choose_model(AgentConfig(**settings[exchange["route"]], retry_deadline=0))


def test_every_recording_is_covered():
    assert {path.stem for path in FOLDER.glob("*.json")} == EXPECTED.keys()


@pytest.mark.parametrize("name", EXPECTED)
def test_a_recording(provider, name):
    for exchange, expected in zip(recorded(name), EXPECTED[name], strict=True):
        model = replayed(provider, exchange)
        if len(expected) == 2:
            with pytest.raises(ModelError, match=expected[1]) as raised:
                model.generate(HELLO)
            assert isinstance(raised.value, expected[0])
            pauses = isinstance(raised.value, ModelUnavailableError)
            assert pauses == (expected[0] is ModelUnavailableError)
            continue
        reply = model.generate(HELLO, tools=TOOLS)
        details, usage = details_of(reply), reply.token_usage
        assert expected == (
            reply.content[: len(expected[0]) or None],
            bool(details.reasoning),
            [call["name"] for call in calls_of(reply)],
            details.finish_reason,
            (
                usage.input_tokens,
                usage.output_tokens,
                details.cached_tokens,
                details.cache_write_tokens,
            ),
        )
        assert all(call["id"] and isinstance(call["arguments"], dict) for call in calls_of(reply))


def test_a_reported_cost(provider):
    exchanges = recorded("chat_openrouter_cache_cost") + recorded("chat_openrouter_error_in_stream")
    costs = [details_of(replayed(provider, one).generate(HELLO)).cost for one in exchanges]
    assert costs == [0.01355025, 0.00219855, 0]


def sent_back(provider, name):
    """Our next request after the recording's first reply."""
    model = replayed(provider, recorded(name)[0])
    reply = model.generate(HELLO, tools=TOOLS)
    model.generate([*HELLO, reply, message("user", "Done")], tools=TOOLS)
    return provider.requests[-1]


def holds(ours, theirs):
    """Whether `ours` has all that `theirs` has. The recorded client leaves some fields out."""
    if isinstance(theirs, dict):
        return all(holds(ours.get(name), value) for name, value in theirs.items())
    if isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(holds, ours, theirs))
    return ours == (theirs.replace("'", "\u2019") if ours != theirs else theirs)


@pytest.mark.parametrize(
    ("name", "key", "ours", "theirs"),
    [
        ("chat_deepseek_thinking_tool", "messages", slice(2, 3), slice(3, 4)),
        ("messages_anthropic_thinking_tool", "messages", slice(1, 2), slice(1, 2)),
        ("messages_anthropic_thinking_tool_stream", "messages", slice(1, 2), slice(1, 2)),
        ("responses_openai_thinking_tool", "input", slice(2, 4), slice(1, 3)),
        ("responses_openai_thinking_tool_stream", "input", slice(2, 3), slice(1, 2)),
    ],
)
def test_a_turn_goes_back_as_in_the_request_that_the_provider_took(
    provider, name, key, ours, theirs
):
    assert holds(sent_back(provider, name)[key][ours], recorded(name)[1]["request"][key][theirs])


def test_signatures_and_hidden_thinking_go_back(provider):
    turn, result = sent_back(provider, "chat_gemini_thought_signature")["messages"][2:]
    assert turn["extra_content"]["google"]["thought_signature"].startswith("AVSoXO4AzAXs")
    assert result == {
        "role": "tool",
        "tool_call_id": turn["tool_calls"][0]["id"],
        "content": "Done",
    }
    turn = sent_back(provider, "chat_openrouter_signed_reasoning_stream")["messages"][2]
    (detail,) = turn["reasoning_details"]
    assert (detail["text"], detail["signature"][:8]) == (turn["reasoning"], "Et0BCkgI")
    turn = sent_back(provider, "messages_anthropic_redacted_thinking_stream")["messages"][1]
    assert [block["type"] for block in turn["content"]] == ["redacted_thinking"] * 2 + ["text"]
    turn = sent_back(provider, "chat_mistral_thinking_stream")["messages"][2]
    assert [part["type"] for part in turn["content"]] == ["thinking", "text"]
