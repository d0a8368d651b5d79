"""The tools that the setting `tools` names: the user's own functions, and MCP servers."""

import importlib.util
import inspect
import logging
import pkgutil
import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from smolagents import MCPClient, Tool, tool

from agent.toolbox.mcp_server import McpServer
from tools.base.errors import InputError

MCP_CALL_TIMEOUT = 300.0


def load_tools(entries: Sequence[str | McpServer], connections: ExitStack) -> list[Tool]:
    """Closing `connections` ends the servers."""
    tools: list[Tool] = []
    for entry in entries:
        try:
            tools += [_imported(entry)] if isinstance(entry, str) else _served(entry, connections)
        except Exception as error:  # It is the user's code, which may raise anything.
            connections.close()
            raise InputError(f"Cannot load the tool {entry}: {error}") from error
    return tools


def _imported(path: str) -> Tool:
    """`module:name` or `file.py:name`, which is a function, a `Tool` or a class of `Tool`."""
    if str(Path.cwd()) not in sys.path:  # The installed command does not look here by itself.
        sys.path.append(str(Path.cwd()))
    file, _, name = path.rpartition(":")
    found = getattr(_module_at(file), name) if file.endswith(".py") else pkgutil.resolve_name(path)
    if inspect.isfunction(found):
        return tool(found)
    found = found() if inspect.isclass(found) and issubclass(found, Tool) else found
    if not isinstance(found, Tool):
        raise TypeError("it is neither a function nor a smolagents Tool. Write module:name.")
    return found


def _module_at(file: str) -> object:
    spec = importlib.util.spec_from_file_location(f"_tools_in_{Path(file).stem}", file)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _served(server: McpServer, connections: ExitStack) -> list[Tool]:
    from mcp import StdioServerParameters

    secrets = {
        name: value.get_secret_value() for name, value in (server.env | server.headers).items()
    }
    where: Any = {"url": server.url, "headers": secrets, "transport": server.transport}
    if server.command:
        if not shutil.which(server.command):  # The client would find out after half a minute.
            raise FileNotFoundError("there is no such command.")
        where = StdioServerParameters(command=server.command, args=server.args, env=secrets)
    logging.getLogger("mcpadapt").setLevel(logging.ERROR)  # It warns of each plain-text result.
    options = {"client_session_timeout_seconds": MCP_CALL_TIMEOUT}
    # Without structured output, a list would lose all but its first item.
    client = MCPClient(where, options, structured_output=True)
    return [_McpTool(each) for each in connections.enter_context(client)]


class _McpTool(Tool):  # type: ignore[misc]
    """Behaves like the Python function that the prompt says it is."""

    output_type = "any"
    skip_forward_signature_validation = True

    def __init__(self, served: Tool) -> None:
        self.name, self.description, self.inputs = served.name, served.description, served.inputs
        self._served = served
        super().__init__()

    def forward(self, *args: Any, **named: Any) -> Any:
        result = self._served(**dict(zip(self.inputs, args, strict=False)), **named)
        # The protocol wraps a result that is not an object.
        return result["result"] if isinstance(result, dict) and [*result] == ["result"] else result
