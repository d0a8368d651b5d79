"""OpenAI's Responses protocol. The provider stores nothing, so reasoning comes back encrypted."""

from agent.core.tool_calls import tool_call
from agent.models.base.protocol import (
    Completion,
    Content,
    Protocol,
    json_object,
    json_objects,
    json_text,
)
from agent.models.base.refusals import RequestError
from agent.models.base.request import CACHE_MARKS, plain_content
from agent.models.messages import Json

_LEAST_TOKENS = 16  # A lower limit is refused.


def body(fields: Json, entries: list[Json]) -> Json:
    for name in ("stop", "stream_options", CACHE_MARKS):
        fields.pop(name, None)
    own: Json = {"store": False, "include": ["reasoning.encrypted_content"]}
    if most := fields.pop("max_tokens", None):
        own["max_output_tokens"] = max(most, _LEAST_TOKENS)
    if (effort := fields.pop("reasoning_effort", None)) == "none":
        own["reasoning"] = {"effort": effort}
    elif effort:  # With `all_turns`, a message from the user does not end the reasoning before it.
        own["reasoning"] = {"effort": effort, "summary": "auto", "context": "all_turns"}
    if schema := json_object(fields.pop("response_format", None)).get("json_schema"):
        own["text"] = {"format": {"type": "json_schema", **schema}}
    if tools := fields.pop("tools", None):
        own["tools"] = [
            {"type": "function", **tool["function"]} if "function" in tool else tool
            for tool in tools
        ]
    # The system prompt is a message, since some models put `instructions` after the cached part.
    return own | fields | {"input": [item for entry in entries for item in _items(entry)]}


def _items(entry: Json) -> list[Json]:
    if "turn" in entry:
        return list(entry["turn"]["items"])
    content = plain_content(entry["content"])
    if isinstance(content, list):
        content = [
            {"type": "input_image", "image_url": part["image_url"]["url"]}
            if part["type"] == "image_url"
            else {"type": "input_text", "text": part["text"]}
            for part in content
        ]
    if entry["role"] == "tool":
        return [
            {"type": "function_call_output", "call_id": entry["tool_call_id"], "output": content}
        ]
    return [{"type": "message", "role": entry["role"], "content": content}]


class ResponsesCompletion(Completion):
    """Items are taken from their closing events, since the opening ones are incomplete."""

    def __init__(self) -> None:
        super().__init__()
        self._items: list[Json] = []

    def add(self, event: Json) -> None:
        kind, item = json_text(event.get("type")), json_object(event.get("item"))
        if kind == "error":
            raise RequestError.of(200, event)
        if kind.endswith(".delta"):
            self.size += len(json_text(event.get("delta")))
        elif kind == "response.output_item.added":
            self.may_pause = item.get("type") == "reasoning"
        elif kind == "response.output_item.done":
            self._items.append(item)
        elif kind in ("response.completed", "response.incomplete", "response.failed"):
            self._end(json_object(event.get("response")))
        elif not kind and ("output" in event or "error" in event):
            self._end(event)

    def _end(self, response: Json) -> None:
        self.note(response)
        if response.get("error") or response.get("status") in ("failed", "cancelled"):
            raise RequestError.of(200, response.get("error") or "the response failed")
        self.has_content, self.may_pause = True, False
        self._items = self._items or json_objects(response.get("output"))
        self.refusal = json_text(*(part.get("refusal") for part in self._parts("message")))
        if self.refusal:
            self.finish("refusal")
        elif response.get("status") == "incomplete":
            self.finish(json_object(response.get("incomplete_details")).get("reason") or "length")
        else:
            self.finish("tool_calls" if self.content().calls else "stop")

    def _parts(self, kind: str, name: str = "content") -> list[Json]:
        items = (item for item in self._items if item.get("type") == kind)
        return [part for item in items for part in json_objects(item.get(name))]

    def content(self) -> Content:
        thoughts = self._parts("reasoning", "summary") or self._parts("reasoning")
        calls = [
            tool_call(item.get("call_id"), item.get("name"), item.get("arguments"))
            for item in self._items
            if item.get("type") == "function_call"
        ]
        items = list(self._items)
        while items and items[-1].get("type") == "reasoning":
            items.pop()  # Reasoning with nothing after it is refused.
        # A message's `phase` says whether it ended the work, and the model does worse without it.
        has_more_than_text = any(
            item.get("type") != "message" or item.get("phase") for item in items
        )
        return Content(
            "\n".join(json_text(part.get("text")) for part in self._parts("message")),
            "\n\n".join(json_text(part.get("text")) for part in thoughts),
            calls,
            items if has_more_than_text else [],
        )


_OPTIONAL = {
    "temperature": "temperature",
    "max_output_tokens": "max_tokens",
    "reasoning.effort": "reasoning_effort",
    "reasoning.summary": "reasoning.summary",
    "reasoning.context": "reasoning.context",
    "include": "include",
    "stream": "stream",
}
RESPONSES = Protocol("responses", body, ResponsesCompletion, _OPTIONAL)
