"""The tools that every attempt gets."""

from smolagents import Tool

from agent.toolbox.files import ReadFile
from agent.toolbox.finance import finance_tools
from agent.toolbox.paging import PagedTool
from agent.toolbox.reader import FileReader
from agent.toolbox.web import WebTools
from tools.base.workspace import Workspace

_ROOM_FOR_NOTES = 100


def builtin_tools(
    files: FileReader, web_tools: WebTools, workspace: Workspace, observation_chars: int
) -> list[Tool]:
    web_tools.look_up_chars = observation_chars - _ROOM_FOR_NOTES
    paged = [
        PagedTool(function, observation_chars, web_tools.notes) for function in web_tools.functions
    ]
    finance = finance_tools(files, workspace, observation_chars)
    return [ReadFile(files, observation_chars), *paged, *finance]
