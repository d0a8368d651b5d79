"""The tools that every attempt gets."""

from smolagents import Tool

from agent.toolbox.files import ReadFile
from agent.toolbox.finance import finance_tools
from agent.toolbox.paging import PagedTool
from agent.toolbox.reader import FileReader
from agent.toolbox.web import WebTools
from tools.base.errors import InputError
from tools.base.workspace import Workspace

_ROOM_FOR_NOTES = 100
_BROWSER_TOOLS = ("browser_open", "browser_click", "browser_type", "browser_screenshot")


def builtin_tools(
    files: FileReader,
    web_tools: WebTools,
    workspace: Workspace,
    observation_chars: int,
    brief: bool = False,
) -> list[Tool]:
    web_tools.look_up_chars = observation_chars - _ROOM_FOR_NOTES
    paged = [
        PagedTool(function, observation_chars, web_tools.notes) for function in web_tools.functions
    ]
    finance = finance_tools(files, workspace, observation_chars, brief)
    return [ReadFile(files, observation_chars), *paged, *finance]


def enabled(tools: dict[str, Tool], disabled: list[str]) -> list[Tool]:
    """The tools not in `disabled`. An unknown name is an error: a typo would leave a tool on."""
    # The browser's tools exist only where a browser is installed.
    if unknown := [name for name in disabled if name not in {*tools, *_BROWSER_TOOLS}]:
        raise InputError(
            f"disabled_tools: there is no built-in tool {', '.join(unknown)}.",
            f"They are: {', '.join(tools)}.",
        )
    return [tool for name, tool in tools.items() if name not in disabled]
