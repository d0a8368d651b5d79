"""A tool made from a function. If that returns a long text, the model gets it in pieces."""

import re
from collections.abc import Callable
from typing import Any, get_type_hints

from smolagents import Tool
from smolagents._function_type_hints_utils import get_json_schema

from agent.toolbox.files import PART, SEARCH, optional
from tools.files.excerpts import part_of, search_in
from tools.web.page import Page

_PAGING = {
    "part": PART,
    "search": SEARCH,
    "whole": optional("boolean", "All of the text, for your code to work on. Do not print it."),
}
_HEADING_CHARS = 1000
_TRUTH = {"true": True, "1": True, "false": False, "0": False, "": False}


class PagedTool(Tool):  # type: ignore[misc]
    """The function's docstring describes it, as with smolagents' `@tool`."""

    output_type = "any"
    skip_forward_signature_validation = True

    def __init__(
        self, function: Callable[..., Any], observation_chars: int, notes: list[str] | None = None
    ) -> None:
        schema = get_json_schema(function)["function"]
        is_paged = get_type_hints(function)["return"] is Page
        self.name, self.description = schema["name"], " ".join(schema["description"].split())
        self.inputs = schema["parameters"]["properties"] | (_PAGING if is_paged else {})
        self._function = function
        self._notes = [] if notes is None else notes
        self._size = max(observation_chars - _HEADING_CHARS, observation_chars * 2 // 3)
        super().__init__()

    def forward(self, *args: Any, **named: Any) -> Any:
        named |= dict(zip(self.inputs, args, strict=False))
        if len(args) > len(self.inputs) or named.keys() - self.inputs.keys():
            raise TypeError(f"its arguments are {', '.join(self.inputs)}")
        named = {
            name: self._as_declared(name, value)
            for name, value in named.items()
            if value is not None
        }
        paging = {name: named.pop(name) for name in _PAGING if name in named}
        result = self._function(**named)
        return self._excerpt(result, **paging) if isinstance(result, Page) else result

    def _as_declared(self, name: str, value: Any) -> Any:
        """To Python, "False" is true, and so is a search phrase given in the place of `raw`."""
        kind, text = self.inputs[name]["type"], str(value).strip().lower()
        if kind == "string" and name != "search" and isinstance(value, list | tuple):
            wanted = "one text, not a list"
        elif kind == "boolean" and text not in _TRUTH:
            wanted = "True or False"
        elif kind == "integer" and not re.fullmatch(r"-?\d+(?:\.0)?", text):
            wanted = "a whole number"
        elif kind == "boolean":
            return _TRUTH[text]
        elif kind == "integer":
            return int(float(text))
        else:
            return value if isinstance(value, list | tuple) else str(value)
        raise TypeError(f"{name} is {wanted}. Pass arguments by name: {', '.join(self.inputs)}")

    def _excerpt(
        self, page: Page, part: int = 0, search: str | list[str] = "", whole: bool = False
    ) -> str:
        if search and str(search).strip():
            return f"{page.heading}\n{search_in(page.text, search, self._size)}"
        if whole or (page.for_code and not part):
            if page.notable:
                self._notes.append(page.heading)
            return page.text
        if len(page.text) <= self._size and part <= 1:
            return f"{page.heading}\n\n{page.text}"
        more = "" if part else "It goes on: ask again with part=2, search='...' or whole=True.\n"
        return f"{page.heading}\n{more}{part_of(page.text, part or 1, self._size)}"
