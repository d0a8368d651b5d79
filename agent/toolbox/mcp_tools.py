"""Wrap an MCP server's tools so that they act like Python functions, as the prompt says."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from mcp import StdioServerParameters
from mcp.types import CallToolResult, TextContent
from mcpadapt.smolagents_adapter import SmolAgentsAdapter
from smolagents import MCPClient, Tool

from agent.core.config import McpServer
from tools.base.errors import GaiaError

CALL_TIMEOUT = 300.0

Call = Callable[[dict[str, Any] | None], CallToolResult]


def connect(server: McpServer, connections: ExitStack) -> list[Tool]:
    secrets = {
        name: value.get_secret_value() for name, value in (server.env | server.headers).items()
    }
    where: Any = {"url": server.url, "headers": secrets, "transport": server.transport}
    if server.command:
        if not shutil.which(server.command):  # The client would take 30 seconds to fail.
            raise FileNotFoundError("there is no such command.")
        where = StdioServerParameters(command=server.command, args=server.args, env=secrets)
    options = {"client_session_timeout_seconds": CALL_TIMEOUT}
    return list(connections.enter_context(_Client(where, options, structured_output=False)))


class _Client(MCPClient):  # type: ignore[misc]
    """Uses `_McpTool`. The default tools return only a result's first item, and raise no errors."""

    def connect(self) -> None:
        self._adapter.adapter = _Adapter()
        super().connect()


class _Adapter(SmolAgentsAdapter):
    def adapt(self, func: Call, mcp_tool: Any) -> Tool:
        return _McpTool(super().adapt(func, mcp_tool), func)


class _McpTool(Tool):  # type: ignore[misc]
    output_type = "any"
    skip_forward_signature_validation = True

    def __init__(self, stock: Tool, call: Call) -> None:
        self.name, self.description, self.inputs = stock.name, stock.description, stock.inputs
        self._call = call
        super().__init__()

    def forward(self, *args: Any, **named: Any) -> Any:
        if len(args) > len(self.inputs):
            raise TypeError(f"its arguments are {', '.join(self.inputs)}")
        result = self._call(dict(zip(self.inputs, args, strict=False)) | named)
        text = "\n".join(
            item.text if isinstance(item, TextContent) else item.model_dump_json(exclude_none=True)
            for item in result.content
        )
        if result.isError:
            raise GaiaError(text)
        if (data := result.structuredContent) is None:
            return text
        return data["result"] if [*data] == ["result"] else data  # MCP wraps a plain value.
