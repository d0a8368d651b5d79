"""The tools that every attempt gets."""

from smolagents import Tool

from agent.senses import Senses
from agent.toolbox.files import ReadFile
from agent.toolbox.finance import finance_tools
from agent.toolbox.paging import PagedTool
from agent.toolbox.web import Research
from tools.base.workspace import Workspace


def builtin_tools(
    senses: Senses, research: Research, workspace: Workspace, observation_chars: int
) -> list[Tool]:
    web_tools = [
        PagedTool(function, observation_chars, research.notes) for function in research.functions
    ]
    finance = finance_tools(senses, workspace, observation_chars)
    return [ReadFile(senses, observation_chars), *web_tools, *finance]
