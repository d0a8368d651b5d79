"""A task's model calls, in the form in which the page shows them."""

import base64
import gzip
import json
from typing import Any

from agent.core.tool_calls import tool_call
from eval.report.html.tasks import shown_attempt
from eval.store.calls import Message, StoredCalls, picture_of
from eval.store.stored_run import Run

_PURPOSES = {
    "step": "Step",
    "plan": "Plan",
    "format": "Format pass",
    "vote": "Choice among the attempts",
    "vision": "Question about a picture",
    "reader": "Reading a long text",
    "managed_agent": "Managed agent",
}
_CALL_FIELDS = (
    "number", "purpose", "attempt", "step", "messages", "reasoning", "reply", "tool_calls",
    "model", "served_model", "finish_reason", "seconds", "input_tokens", "output_tokens",
)  # fmt: skip


def calls_data(part: Run) -> dict[str, Any]:
    """Return the calls of `part`, a run with one task. Calls refer to their messages by digest."""
    result = shown_attempt(part)
    log = part.calls(part.tasks[0].task_id)
    calls: list[dict[str, Any]] = [
        {name: call.get(name) for name in _CALL_FIELDS}
        | {"title": _PURPOSES.get(str(call.get("purpose")), "Model call")}
        for call in log.calls
        if result and call["number"] in result.calls
    ]
    used = dict.fromkeys(name for call in calls for name in call["messages"])
    messages = {name: _message(log.messages[name]) for name in used}
    names = dict.fromkeys(name for message in messages.values() for name in message["pictures"])
    return {"calls": calls, "messages": messages, "pictures": _pictures(log, list(names))}


def packed_calls(parts: dict[str, Run]) -> dict[str, Any]:
    """The calls of each of `parts` under its key, for a page in one file.

    They repeat the steps, so they are compressed, and tasks share one copy of a system prompt.
    """
    packed, prompts = [], {}
    for key, part in parts.items():
        if not (data := calls_data(part))["calls"]:
            continue
        for name, message in list(data["messages"].items()):
            if message["role"] == "system":
                prompts[name] = data["messages"].pop(name)
        content = gzip.compress(json.dumps(data).encode(), compresslevel=6, mtime=0)
        packed.append((key, base64.b64encode(content).decode()))
    return {"packed": packed, "prompts": prompts}


def _message(message: Message) -> dict[str, Any]:
    content = message.get("content")
    parts = content if isinstance(content, list) else [{"text": content}]
    texts = [part.get("text") for part in parts if isinstance(part, dict)]
    texts += map(_call_text, message.get("tool_calls") or ())
    return {
        "role": str(message.get("role")),
        "text": "\n".join(str(text) for text in texts if text),
        "pictures": list(filter(None, map(picture_of, parts))),
    }


def _call_text(call: Any) -> str:
    match call:
        case {"function": {"name": name, "arguments": written}}:
            match tool_call("", name, written)["arguments"]:
                case {"code": str(code)}:
                    return f"```python\n{code}\n```"
            return f"{name}({written})"
    return ""


def _pictures(log: StoredCalls, names: list[str]) -> dict[str, str]:
    """Return data URLs for the pictures in the run folder. The page loads none from elsewhere."""
    urls = {name: log.data_url(name) for name in names}
    return {name: url for name, url in urls.items() if url != name}
