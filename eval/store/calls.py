"""The log of a task's model calls: a JSON Lines file in calls/, which is only appended to.

Each request repeats the conversation so far, so a line holds only what is new in it:

- `starts_like` is `[n, k]`: the request begins with the first k messages of call n.
- In `messages`, which follow those, a message that is stored already is given by its digest.
- System prompts and pictures are files in calls/shared, named by their digest.
"""

import base64
import hashlib
import json
import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from eval.base import disk
from tools.base.record import Call, Record, digest

FOLDER = "calls"
SHARED = "shared"
Message = dict[str, Any]

_DATA_URL = re.compile(r"data:image/(png|jpeg|gif|webp);base64,")
_DIGEST = re.compile(r"[0-9a-f]{16}")
_PICTURE_FILE = re.compile(r"[0-9a-f]{16}\.(png|jpeg|gif|webp)")
_MISSING = "(This message is missing from the run folder, or was changed.)"
_sharing = threading.Lock()  # Tasks that run side by side write the same system prompt.


class CallLog:
    """Appends to one task's log. Calls are numbered from 1, over all of the task's tries."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = read_lines(path)
        self.count: int = max((line["number"] for line in lines), default=0)
        self._stored = set(_stored_messages(lines))
        self._latest: dict[Any, tuple[int, list[str]]] = {}
        self._may_be_torn = path.exists()
        self._lock = threading.Lock()  # A managed agent may call its tools in threads.

    def add(self, call: Call) -> None:
        with self._lock:
            if self._may_be_torn:
                disk.repair(self._path)
            messages = [
                _with_pictures(message, self._share_picture) for message in call["messages"]
            ]
            names = list(map(digest, messages))
            earlier, earlier_names = self._latest.get(call.get("purpose"), (0, []))
            pairs = zip(names, earlier_names, strict=False)
            same = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            line = {
                **call,
                "number": self.count + 1,
                "starts_like": [earlier, same] if same else None,
                "messages": list(map(self._shortened, names[same:], messages[same:])),
            }
            self._may_be_torn = True
            disk.append(self._path, disk.encode(line))
            self._may_be_torn = False
            self.count += 1
            self._stored.update(names)
            self._latest[call.get("purpose")] = self.count, names

    def _shortened(self, name: str, message: Message) -> Message | str:
        if message.get("role") == "system":
            self._share(f"{name}.json", disk.encode(message))
            return name
        return name if name in self._stored else message

    def _share_picture(self, url: str) -> str:
        if not (found := _DATA_URL.match(url)):
            return url
        content = base64.b64decode(url[found.end() :])
        self._share(name := _picture_name(content, found[1]), content)
        return name

    def _share(self, name: str, content: bytes) -> None:
        with _sharing:
            if not (path := self._path.parent / SHARED / name).exists():
                disk.replace(path, content)


class CallsInMemory(Record):
    """Collects model calls where there is no run folder, as for a task on another computer."""

    keeps_calls = True

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []
        self._messages: dict[str, Message] = {}

    def add_call(self, call: Call) -> None:
        # Calls share one object for each message, so memory and a pickle hold it only once.
        messages = [
            self._messages.setdefault(digest(message), message) for message in call["messages"]
        ]
        self.calls.append(call | {"messages": messages})


@dataclass(frozen=True)
class StoredCalls:
    """A task's log, read from disk. Calls refer to messages by digest and to pictures by name."""

    calls: list[Call]
    messages: dict[str, Message]
    shared: Path

    @classmethod
    def read(cls, path: Path) -> "StoredCalls":
        lines, shared = read_lines(path), path.parent / SHARED
        stored, calls = _stored_messages(lines), dict[int, Call]()
        for line in lines:
            earlier, same = line.pop("starts_like", None) or (0, 0)
            start = calls[earlier]["messages"][:same] if earlier in calls else [""] * same
            rest = [item if isinstance(item, str) else digest(item) for item in line["messages"]]
            calls[line["number"]] = line | {"messages": start + rest}
        used = {name for call in calls.values() for name in call["messages"]}
        messages = {name: stored.get(name) or _shared_message(shared, name) for name in used}
        return cls(list(calls.values()), messages, shared)

    @property
    def is_complete(self) -> bool:
        return all(message.get("content") != _MISSING for message in self.messages.values())

    def as_sent(self) -> Iterator[Call]:
        """Each call with its messages in full, and its pictures as data URLs."""
        whole = {
            name: _with_pictures(message, self.data_url) for name, message in self.messages.items()
        }
        for call in self.calls:
            yield call | {"messages": [whole[name] for name in call["messages"]]}

    def data_url(self, name: str) -> str:
        """Return the picture with this file name as a data URL, or the name if there is none."""
        if not (found := _PICTURE_FILE.fullmatch(name)):
            return name
        try:
            content = (self.shared / name).read_bytes()
        except OSError:
            return name
        # The file may be a link to one of the user's private files.
        if _picture_name(content, found[1]) != name:
            return name
        return f"data:image/{found[1]};base64,{base64.b64encode(content).decode()}"


def read_lines(path: Path) -> list[Call]:
    """Return the log's lines as stored. Damaged lines are skipped, and `report` warns of them."""
    try:
        texts = path.read_bytes().split(b"\n")
    except OSError:
        return []
    lines = []
    for text in filter(None, texts):
        try:
            line = json.loads(text)
        except ValueError:
            continue
        match line:
            case {"number": int(), "messages": list(), "starts_like": None | [int(), int()]}:
                lines.append(line)
    return lines


def picture_of(part: Any) -> str | None:
    """Return the URL if this part of a message is a picture, or else None."""
    match part:
        case {"image_url": {"url": str(url)}}:
            return url
    return None


def _with_pictures(message: Message, change: Callable[[str], str]) -> Message:
    if not isinstance(parts := message.get("content"), list):
        return message
    changed = [
        part | {"image_url": part["image_url"] | {"url": change(url)}}
        if (url := picture_of(part))
        else part
        for part in parts
    ]
    return message | {"content": changed}


def _picture_name(content: bytes, kind: str) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:16]}.{kind}"


def _stored_messages(lines: list[Call]) -> dict[str, Message]:
    messages = (item for line in lines for item in line["messages"] if isinstance(item, dict))
    return {digest(message): message for message in messages}


def _shared_message(shared: Path, name: str) -> Message:
    try:
        message = _DIGEST.fullmatch(name) and json.loads((shared / f"{name}.json").read_bytes())
    except (OSError, ValueError):
        message = None
    is_sound = isinstance(message, dict) and digest(message) == name
    return message if message and is_sound else {"role": "user", "content": _MISSING}
