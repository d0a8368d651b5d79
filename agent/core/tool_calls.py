"""A model's call of a tool, in whichever protocol it came."""

import json
from typing import Any, TypedDict


class ToolCall(TypedDict):
    id: str
    name: str
    arguments: Any
    """A JSON object, or the text that the model wrote if that is not one."""


def tool_call(call_id: Any, name: Any, arguments: Any) -> ToolCall:
    """Parse the arguments, which arrive as JSON text, as an object or not at all."""
    try:
        parsed = json.loads(arguments or "{}", strict=False)
    except (ValueError, TypeError, RecursionError):
        parsed = None
    arguments = parsed if isinstance(parsed, dict) else arguments
    return ToolCall(id=str(call_id or ""), name=str(name or ""), arguments=arguments)
