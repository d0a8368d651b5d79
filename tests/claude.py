"""A stand-in for Claude, written from Anthropic's documents. Give it to `Provider.script`.

It refuses what Anthropic refuses, binds each thinking block to all that stands before it, and
counts the prompt cache. A token is four characters.
"""

import hashlib
import json

from tests.helpers import Http, Stream

PICTURE_TOKENS = 1000
LOOK_BACK = 20  # How many blocks before a mark are searched for a cached prefix.


def tokens_of(block):
    match block:
        case {"type": "image"}:
            return PICTURE_TOKENS
        case {"type": "tool_result"}:
            return sum(map(tokens_of, block["content"]))
    text = block.get("text") or block.get("thinking") or json.dumps(block.get("input", block))
    return len(text) // 4


class Claude:
    """Each step is the code of a call, or a list of the blocks to reply with."""

    def __init__(self, *steps, thinking="Let me see.", notes="Next step."):
        self.steps, self.thinking, self.notes = list(steps), thinking, notes
        self.cache, self.usages, self.refused = set(), [], []

    def __call__(self, request):
        blocks = [("tool", tool) for tool in request.get("tools", [])]
        blocks += [("system", block) for block in request.get("system", [])]
        blocks += [(m["role"], block) for m in request["messages"] for block in m["content"]]
        digests = [""]
        for role, block in blocks:
            bare = {name: value for name, value in block.items() if name != "cache_control"}
            content = json.dumps([digests[-1], role, bare], sort_keys=True)
            digests.append(hashlib.sha256(content.encode()).hexdigest())
        if problem := self._problem(request, blocks, digests):
            self.refused.append(problem)
            error = {"type": "invalid_request_error", "message": problem}
            return Http(400, {"type": "error", "error": error})
        step = self.steps.pop(0)
        if isinstance(step, Http | Stream):
            return step
        if isinstance(step, str):
            call = {"id": f"toolu_{len(self.usages)}", "name": "python", "input": {"code": step}}
            step = [{"type": "text", "text": self.notes}, {"type": "tool_use", **call}]
        thinking = {"type": "thinking", "thinking": self.thinking, "signature": digests[-1]}
        content = [thinking, *step]
        usage = self._count(request, [block for _, block in blocks], digests)
        self.usages.append(usage | {"output_tokens": sum(map(tokens_of, content))})
        return Stream(list(events(content, self.usages[-1])))

    def _problem(self, request, blocks, digests):
        messages = request["messages"]
        if [m["role"] for m in messages] != ["user", "assistant"] * (len(messages) // 2) + ["user"]:
            return "messages: roles must alternate, and end with the user's"
        if "thinking" in request and request.get("temperature", 1) != 1:
            return "`temperature` may only be set to 1 when thinking is enabled"
        for before, after in zip([{"content": []}, *messages[1::2]], messages[::2], strict=True):
            made = [block["id"] for block in before["content"] if block["type"] == "tool_use"]
            answered = [b["tool_use_id"] for b in after["content"] if b["type"] == "tool_result"]
            if made != answered or any(
                "tool_use_id" not in b for b in after["content"][: len(made)]
            ):
                return "each tool_use needs its tool_result at the start of the next message"
        for (_, block), before in zip(blocks, digests, strict=False):
            if block.get("type") == "thinking" and block["signature"] != before:
                return "The block is bound to a different conversation."
            if block.get("type") == "text" and not block["text"].strip():
                return "text content blocks must be non-empty"
        return None

    def _count(self, request, blocks, digests):
        marks = [n for n, block in enumerate(blocks, 1) if "cache_control" in block]
        marks += [len(blocks)] if "cache_control" in request else []
        searched = (n for mark in marks for n in range(max(mark - LOOK_BACK, 0), mark + 1))
        read = max((n for n in searched if digests[n] in self.cache), default=0)
        written = max([read, *marks])
        self.cache.update(digests[mark] for mark in marks)
        sizes = list(map(tokens_of, blocks))
        return {
            "cache_read_input_tokens": sum(sizes[:read]),
            "cache_creation_input_tokens": sum(sizes[read:written]),
            "input_tokens": sum(sizes[written:]),
        }


def events(content, usage, stop_reason=None, **stop):
    yield {"type": "message_start", "message": {"usage": usage | {"output_tokens": 1}}}
    for index, block in enumerate(content):
        streamed = {
            name: block[name] for name in ("text", "thinking", "signature") if name in block
        }
        opening = block | dict.fromkeys(streamed, "") | ({"input": {}} if "input" in block else {})
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        streamed |= {"partial_json": json.dumps(block["input"])} if "input" in block else {}
        for name, text in streamed.items():
            for half in (text[:5], text[5:]):
                yield {"type": "content_block_delta", "index": index, "delta": {name: half}}
        yield {"type": "content_block_stop", "index": index}
    has_call = any(block["type"] == "tool_use" for block in content)
    delta = {"stop_reason": stop_reason or ("tool_use" if has_call else "end_turn"), **stop}
    yield {"type": "message_delta", "delta": delta, "usage": usage}
    yield {"type": "message_stop"}
