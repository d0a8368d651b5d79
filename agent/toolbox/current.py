"""Send each call of a built-in tool to the attempt that makes it.

A built-in tool works in one attempt's folder, but `agent.tools` is shared by all attempts, and a
user's own tool may wrap one of its entries.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from smolagents import Tool

# These only read the workspace, so a replay calls them again. Other tools' results are recorded.
REPEATABLE = ("read_file", "extract_financials", "extract_tables")
_CURRENT: ContextVar[Mapping[str, Tool]] = ContextVar("the calling attempt's tools")


@contextmanager
def using(tools: Mapping[str, Tool]) -> Iterator[None]:
    token = _CURRENT.set(tools)
    try:
        yield
    finally:
        _CURRENT.reset(token)


class BuiltinTool(Tool):  # type: ignore[misc]
    """An entry of `agent.tools`. It calls the current attempt's tool, or else `default`."""

    skip_forward_signature_validation = True

    def __init__(self, default: Tool) -> None:
        self.name, self.description = default.name, default.description
        self.inputs, self.output_type = default.inputs, default.output_type
        self.repeatable = default.name in REPEATABLE
        self._default = default
        super().__init__()

    def forward(self, *args: Any, **named: Any) -> Any:
        return _CURRENT.get({}).get(self._default.name, self._default).forward(*args, **named)

    def to_dict(self) -> dict[str, Any]:
        """Leave out the source code that smolagents stores: it cannot run outside this project."""
        return {"name": self.name, "code": "# Built into gaia-agent.", "requirements": []}
