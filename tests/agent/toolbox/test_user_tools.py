import gc
import json
import socket
import subprocess
import sys

import pytest

from agent import AgentConfig, GaiaAgent
from tests.helpers import Scripted, cli, code, eventually, final, is_alive
from tools import InputError

OWN = '''
def count_vowels(text: str) -> int:
    """Counts vowels.

    Args:
        text: Any text.
    """
    return sum(letter in "aeiou" for letter in text)

def bare(text):
    return text
'''
SERVER = '''
import os, sys
from mcp.server.fastmcp import FastMCP

server = FastMCP("tides", port=int(sys.argv[1]), log_level="ERROR")

@server.tool()
def tides(port: str, days: int = 1) -> list[str]:
    """The tides at a port."""
    return [port, str(days), os.environ.get("TIDE_KEY", "none"), str(os.getpid())]

@server.tool(structured_output=False)
def charts(port: str) -> list[str]:
    """The editions of a port's chart."""
    return {"Holm": ["1.10", "2.0"]}[port]

server.run("streamable-http" if int(sys.argv[1]) else "stdio")
'''


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_tools.py").write_text(OWN, encoding="utf-8")
    (tmp_path / "server.py").write_text(SERVER, encoding="utf-8")


@pytest.mark.slow
def test_one_function_and_one_line_of_configuration(provider, tmp_path):
    (tmp_path / "mine.yaml").write_text("tools: my_tools:count_vowels", encoding="utf-8")
    provider.script(final("count_vowels('banana')"))
    done = cli("ask", "How many?", "--config", "mine.yaml", *provider.flags)
    assert done.stdout == "3\n"
    assert "count_vowels(text): Counts vowels." in provider.requests[0]["messages"][0]["content"]


def test_a_file_named_in_a_variable(monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_TOOLS", "my_tools.py:count_vowels, smolagents:UserInputTool")
    agent = GaiaAgent(model=Scripted(final("count_vowels('banana')")))
    assert agent("How many?") == "3"
    assert "user_input" in agent.tools


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("nowhere:tool", "No module named"),
        ("my_tools.py:missing", "missing"),
        ("my_tools.py:bare", "docstring"),
        ("json", "module:name"),
        ({"command": "no-such-command"}, "no such command"),
        ({"args": ["x"]}, "either a command or a url"),
    ],
)
def test_a_bad_entry_names_its_cause(entry, cause):
    with pytest.raises(InputError, match=cause):
        GaiaAgent(AgentConfig.load(tools=[entry]), model=Scripted(""))


def test_an_mcp_server_that_is_started_and_ended():
    server = {"command": sys.executable, "args": ["server.py", 0], "env": {"TIDE_KEY": "s3cret"}}
    config = AgentConfig(tools=[server], postprocess=False)
    agent = GaiaAgent(config, model=Scripted(final("tides('Holm', days=2)")))
    *told, pid = agent.answer("Tides?").raw
    assert told == ["Holm", "2", "s3cret"]
    assert "s3cret" not in json.dumps(config.public())
    del agent
    gc.collect()
    eventually(lambda: not is_alive(int(pid)))


def test_an_mcp_result_comes_whole_and_an_error_is_raised():
    config = AgentConfig(tools=[{"command": sys.executable, "args": ["server.py", 0]}])
    calls = ["print(charts('Holm'))", "charts('Ely')", "charts('Holm', 2)"]
    answer = GaiaAgent(config, model=Scripted(*map(code, calls), final("1 + 1"))).answer("Two?")
    whole, failed, surplus, _ = answer.steps
    assert whole.observation == "1.10\n2.0"
    assert "'Ely'" in failed.error
    assert "its arguments are port" in surplus.error
    assert answer.tool_use.failures == 2


@pytest.mark.slow
def test_an_mcp_server_at_an_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def is_up():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    config = AgentConfig(tools=f"http://127.0.0.1:{port}/mcp?key=s3cret")
    assert "s3cret" not in json.dumps(config.public())
    with subprocess.Popen([sys.executable, "server.py", str(port)]) as server:
        try:
            eventually(is_up)
            assert GaiaAgent(config, model=Scripted(final("tides('Holm')[0]")))("Port?") == "Holm"
            gc.collect()
        finally:
            server.kill()
