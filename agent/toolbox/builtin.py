"""The tools that every attempt gets."""

from smolagents import Tool

from agent.senses import Senses
from agent.toolbox.files import ReadFile
from agent.toolbox.paging import PagedTool
from agent.toolbox.web import Research


def builtin_tools(senses: Senses, research: Research, observation_chars: int) -> list[Tool]:
    web_tools = [PagedTool(function, observation_chars) for function in research.functions]
    return [ReadFile(senses, observation_chars), *web_tools]
