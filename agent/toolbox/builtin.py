"""The tools that every attempt gets, and the entries of `agent.tools` that stand for them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from smolagents import Tool

from agent.toolbox.browser import BROWSER_TOOLS
from agent.toolbox.file_reader import FileReader
from agent.toolbox.files import ReadFile
from agent.toolbox.finance import finance_tools
from agent.toolbox.paging import PagedTool
from agent.toolbox.web import WebTools
from tools.base.errors import InputError
from tools.base.workspace import Workspace
from tools.text.reading import TextReader

_ROOM_FOR_NOTES = 100
# These only read the workspace, so a replay calls them again. Other tools' results are recorded.
REPEATABLE = ("read_file", "extract_financials", "extract_tables")
_CURRENT: ContextVar[Mapping[str, Tool]] = ContextVar("the calling attempt's tools")


def builtin_tools(
    files: FileReader,
    web_tools: WebTools,
    workspace: Workspace,
    observation_chars: int,
    brief: bool = False,
    reader: TextReader | None = None,
) -> list[Tool]:
    web_tools.look_up_chars = observation_chars - _ROOM_FOR_NOTES
    paged = [
        PagedTool(function, observation_chars, files, web_tools.notes, reader)
        for function in web_tools.functions
    ]
    finance = finance_tools(files, workspace, observation_chars, brief)
    return [ReadFile(files, observation_chars, reader, brief), *paged, *finance]


def enabled(tools: dict[str, Tool], disabled: list[str]) -> list[Tool]:
    """The tools not in `disabled`. An unknown name is an error: a typo would leave a tool on."""
    # The browser's tools exist only where a browser is installed.
    if unknown := [name for name in disabled if name not in {*tools, *BROWSER_TOOLS}]:
        raise InputError(
            f"disabled_tools: there is no built-in tool {', '.join(unknown)}.",
            f"They are: {', '.join(tools)}.",
        )
    return [tool for name, tool in tools.items() if name not in disabled]


@contextmanager
def using(tools: Mapping[str, Tool]) -> Iterator[None]:
    token = _CURRENT.set(tools)
    try:
        yield
    finally:
        _CURRENT.reset(token)


class BuiltinTool(Tool):  # type: ignore[misc]
    """An entry of `agent.tools`. It calls the current attempt's tool, or else `default`.

    A built-in tool works in one attempt's folder, but `agent.tools` is shared by all attempts, and
    a user's own tool may wrap one of its entries.
    """

    skip_forward_signature_validation = True

    def __init__(self, default: Tool) -> None:
        self.name, self.description = default.name, default.description
        self.inputs, self.output_type = default.inputs, default.output_type
        self.repeatable = default.name in REPEATABLE
        self.is_thread_safe = default.name not in BROWSER_TOOLS  # They share one open page.
        self._default = default
        super().__init__()

    def forward(self, *args: Any, **named: Any) -> Any:
        return _CURRENT.get({}).get(self._default.name, self._default).forward(*args, **named)

    def to_dict(self) -> dict[str, Any]:
        """Leave out the source code that smolagents stores: it cannot run outside this project."""
        return {"name": self.name, "code": "# Built into gaia-agent.", "requirements": []}
