"""Make a tool from a function. The model gets a long result in parts."""

import inspect
import re
import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, get_type_hints

from smolagents import Tool
from smolagents._function_type_hints_utils import get_json_schema

from agent.toolbox.file_reader import FileReader
from tools.base.errors import InputError
from tools.base.waiting import map_at_once
from tools.text.reading import ReadingError, TextReader
from tools.web.http.errors import WebError
from tools.web.pages.page import Page
from tools.web.pages.views import View


def optional(kind: str, description: str) -> dict[str, Any]:
    return {"type": kind, "description": description, "nullable": True}


PART = optional("integer", "Only this part, from 1, of a text too long to print.")
SEARCH = optional("string", "Only the passages that hold this phrase, or else the closest ones.")
SECTION = optional("string", "Only the section with this heading.")
QUESTION = optional(
    "string",
    "What you want to know. A model reads all of the text, and you get only its answer, with "
    "quotations and their places. It sees nothing else of your task, so ask in full.",
)
_VIEWS = {
    "part": PART,
    "search": SEARCH,
    "whole": optional("boolean", "All of the text, for your code to work on. Do not print it."),
    "section": SECTION,
    "links": optional("boolean", "Show the full address of every link."),
    "tables": optional(
        "boolean",
        "Return the page's tables as a list of dicts with heading, caption, columns and rows. "
        "Cells are text. search= and section= choose among the tables.",
    ),
    "question": QUESTION,
}
_ACTIONS = ("click", "hover", "drag", "type", "select", "press", "scroll", "back")
# Actions take none of these, because asking again for more would repeat the action.
_LEFT_OUT: dict[str, tuple[str, ...]] = {
    f"browser_{action}": ("part", "section", "question") for action in _ACTIONS
}
_LEFT_OUT |= dict.fromkeys(["youtube", "arxiv_paper"], ("links", "tables"))
_HEADING_CHARS = 1000
_PAGES_KEPT = 8
MAX_PAGES = 50
_TRUTH = {"true": True, "1": True, "false": False, "0": False, "": False}


def part_size(observation_chars: int) -> int:
    """The size of one part of a page, chosen so that it fits in an observation with its heading."""
    return max(observation_chars - _HEADING_CHARS, observation_chars * 2 // 3)


class _Described(NamedTuple):
    name: str
    description: str
    inputs: dict[str, Any]
    views: dict[str, Any]
    """The inputs that choose what is shown of a page."""


_described: dict[object, _Described] = {}


def _describe(function: Callable[..., Any]) -> _Described:
    schema, views = get_json_schema(function)["function"], {}
    if get_type_hints(function)["return"] is Page:
        left_out = _LEFT_OUT.get(schema["name"], ())
        views = {name: view for name, view in _VIEWS.items() if name not in left_out}
    own = schema["parameters"]["properties"]
    for spec in own.values():
        spec["description"] = " ".join(spec["description"].split())
    parameters = inspect.signature(function).parameters.values()
    first = [given.name for given in parameters if given.kind != given.KEYWORD_ONLY]
    inputs = {name: own[name] for name in first} | views | own
    return _Described(schema["name"], " ".join(schema["description"].split()), inputs, views)


class PagedTool(Tool):  # type: ignore[misc]
    """A tool whose description is the function's docstring, as with smolagents' `@tool`.

    It takes `question` only if it has a `reader`. `visit_page` also takes a list of addresses.
    """

    output_type = "any"
    skip_forward_signature_validation = True

    def __init__(
        self,
        function: Callable[..., Any],
        observation_chars: int,
        files: FileReader,
        notes: list[str] | None = None,
        reader: TextReader | None = None,
    ) -> None:
        # Each attempt makes its own tools, and parsing their docstrings every time would be slow.
        if (key := function.__code__) not in _described:
            _described[key] = _describe(function)
        self.name, self.description, inputs, self._views = _described[key]
        self.inputs = {name: dict(spec) for name, spec in inputs.items()}
        if not reader:
            self.inputs.pop("question", None)
        if self.name == "visit_page":
            self.inputs["url"]["type"] = ["string", "array"]
        self._reader, self._files = reader, files
        self._function = function
        self._notes = [] if notes is None else notes
        self._size = part_size(observation_chars)
        self.recent: dict[str, Page] = {}
        self._lock = threading.Lock()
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
        if not self._views:
            return self._function(**named)
        view = View(**{name: named.pop(name) for name in self._views if name in named})
        if not isinstance(urls := named.get("url"), list | tuple):
            return self._show(view, named)
        if len(urls) > MAX_PAGES:
            raise InputError(f"Give at most {MAX_PAGES} addresses at a time.")
        if named.get("form") or "data" in named:
            raise InputError("form= and data= are sent to one address, and not to a list.")
        return map_at_once(partial(self._show_or_explain, view, named), list(map(str, urls)))

    def _show_or_explain(self, view: View, arguments: dict[str, Any], url: str) -> Any:
        try:
            return self._show(view, arguments | {"url": url})
        except (WebError, InputError, ReadingError) as error:
            return f"{url}\nError: {error}"

    def _show(self, view: View, arguments: dict[str, Any]) -> Any:
        page = self._page(arguments, may_reuse=view.is_a_closer_look)
        if page.notable and view.is_for_code(page):
            self._notes.append(page.heading)
        return view.of(page, self._size, self._reader, self._files.read)

    def forget_pages(self) -> None:
        with self._lock:
            self.recent.clear()

    def _page(self, arguments: dict[str, Any], *, may_reuse: bool) -> Page:
        """Fetch the page. With `may_reuse`, prefer a recent copy, so no form is sent twice."""
        key = repr(sorted(arguments.items()))
        sends_data = bool({"data", "form"} & arguments.keys())
        recent = self.recent.get(key) if may_reuse else None
        # A long PDF is read from its file, which generated code may have moved.
        if recent and (sends_data or not recent.long_pdf or self._files.has(recent.long_pdf)):
            return recent
        if sends_data:  # That may change the site's pages.
            self.forget_pages()
        page: Page = self._function(**arguments)
        if not page.in_browser:
            with self._lock:
                self.recent = dict([*self.recent.items(), (key, page)][-_PAGES_KEPT:])
        return page

    def _as_declared(self, name: str, value: Any) -> Any:
        """Convert `value` to its declared type. Otherwise "False" or any text would be true."""
        value = value.tolist() if hasattr(value, "tolist") else value  # From NumPy or pandas.
        kind, text = self.inputs[name]["type"], str(value).strip().lower()
        if isinstance(value, set | frozenset):
            wanted = "a text or a list, since a set has no order"
        elif kind == "string" and name != "search" and isinstance(value, list | tuple):
            wanted = "one text, not a list"
        elif kind == "boolean" and text not in _TRUTH:
            wanted = "True or False"
        elif kind == "integer" and not re.fullmatch(r"-?\d+(?:\.0)?", text):
            wanted = "a whole number"
        elif "object" in kind and not isinstance(value, Mapping | str):
            wanted = "a dict"
        elif kind == "boolean":
            return _TRUTH[text]
        elif kind == "integer":
            return int(float(text))
        elif "object" in kind:
            return value
        elif name == "question":
            return str(value).strip()
        else:
            return value if isinstance(value, list | tuple) else str(value)
        raise TypeError(f"{name} is {wanted}. Pass arguments by name: {', '.join(self.inputs)}")
