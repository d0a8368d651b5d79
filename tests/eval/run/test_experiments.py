"""Settings for experiments: tools left out, and a separate model for the format pass."""

import json
from contextlib import closing

import pytest

from agent import AgentConfig, GaiaAgent
from tests.helpers import Provider, Scripted, adds_up, cli, code, final, write_tasks
from tools import InputError


def test_a_disabled_tool_is_neither_described_nor_callable():
    model = Scripted(code("web_search('x')"), final("1"))
    agent = GaiaAgent(AgentConfig(disabled_tools="web_search, visit_page"), model=model)
    answer = agent.answer("What is 0 + 1?")
    assert "def web_search" not in model.calls[0][0]
    assert "visit_page" not in agent.tools
    assert "read_file" in agent.tools
    assert "web_search" in answer.steps[0].error
    assert answer.tool_use.calls == 0


def test_a_misspelt_tool_is_refused():
    with pytest.raises(InputError, match=r"no built-in tool websearch(?s:.*)web_search"):
        GaiaAgent(AgentConfig(disabled_tools=["websearch"]), model=Scripted(""))


@pytest.mark.slow
def test_the_format_model_has_its_own_server_key_and_prices(provider, tmp_path):
    provider.script(adds_up)
    with closing(Provider()) as other:
        other.script("2")
        settings = {"api_key": "main-key", "extra_headers": {"X-Team": "team-key"}}
        settings |= {"input_price": 1, "output_price": 1, "format_pass": "always"}
        settings |= {"format_model": "small", "format_base_url": other.url}
        settings |= {"format_api_key": "own-key", "format_input_price": 100}
        (tmp_path / "c.yaml").write_text(json.dumps(settings | {"format_output_price": 0}))
        tasks = write_tasks(tmp_path / "tasks.jsonl", 1)
        done = cli("eval", tasks, "--config", "c.yaml", "--out", "run", "--json", *provider.flags)
    assert json.loads(done.stdout)["cost"] == pytest.approx((12 + 1000) / 1e6)
    assert (len(provider.requests), other.requests[0]["model"]) == (1, "small")
    assert other.headers[0]["Authorization"] == "Bearer own-key"
    assert "X-Team" not in other.headers[0]
    assert "-key" not in (tmp_path / "run/run.json").read_text()


def test_a_model_on_another_server_does_not_get_the_main_key():
    main = {"model": "m", "base_url": "http://127.0.0.1:1/v1", "api_key": "main-key"}
    beside = AgentConfig(**main, judge_model="j").for_role("judge")
    apart = AgentConfig(**main, judge_model="j", judge_base_url="http://127.0.0.1:2/v1")
    assert (beside.model, beside.api_key.get_secret_value()) == ("j", "main-key")
    assert apart.for_role("judge").api_key is None
