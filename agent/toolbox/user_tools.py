"""The tools that the setting `tools` names: the user's own functions, and MCP servers."""

import importlib.util
import inspect
import pkgutil
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from smolagents import Tool, tool

from agent.core.config import McpServer
from tools.base.errors import InputError
from tools.web.http.leaks import LeakGuard

# The user's own tools of these names read the web, so the leak guard checks their results too.
_WEB_TOOLS = {"web_search", "look_up", "visit_page", "visit_webpage"}


def load_tools(entries: Sequence[str | McpServer], connections: ExitStack) -> list[Tool]:
    """Load the tools in `entries`. Closing `connections` disconnects from the MCP servers."""
    tools: list[Tool] = []
    for entry in entries:
        try:
            tools += [_imported(entry)] if isinstance(entry, str) else _served(entry, connections)
        except Exception as error:  # It is the user's code, which may raise anything.
            connections.close()
            raise InputError(f"Cannot load the tool {entry}: {error}") from error
    return tools


def _imported(path: str) -> Tool:
    """Import `module:name` or `file.py:name`: a function, a `Tool` or a subclass of `Tool`."""
    if str(Path.cwd()) not in sys.path:  # An installed command does not import from this folder.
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
    from agent.toolbox.mcp_tools import connect  # Imported late because most runs do not need it.

    return connect(server, connections)


def with_guards(
    name: str, tool: Callable[..., Any], lock: AbstractContextManager[Any], guard: LeakGuard
) -> Callable[..., Any]:
    """A tool of the user's own runs alone, also while the attempts of a vote overlap."""

    def call(*args: Any, **named: Any) -> Any:
        with lock:
            result = tool(*args, **named)
        if name in _WEB_TOOLS:
            guard.admit("", str(result))
        return result

    return call
