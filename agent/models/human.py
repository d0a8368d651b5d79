"""`--model human`: the person at the terminal reads each prompt and writes the reply."""

import base64
import re
import sys
import threading
from collections.abc import Iterator
from functools import partial
from itertools import count
from queue import Empty, Queue
from typing import Any

from agent.core.config import AgentConfig
from agent.core.errors import ModelUnavailableError, check_cancelled
from agent.models.base.chat import ChatModel
from agent.models.base.info import FREE, ModelInfo
from agent.models.base.protocol import Completion
from agent.models.messages import Json
from agent.models.remote.chat_completions import CHAT_COMPLETIONS, ChatCompletion
from tools.base.temporary import TemporaryFolder
from tools.base.waiting import holding

HUMAN = "human"
_HOW_TO_END = "Your reply ends with its block of code, or with a line that holds only a full stop"


class _Input:
    """Reads standard input. If a read is cancelled, the next reader gets its line."""

    def __init__(self) -> None:
        self._lines: Queue[str] = Queue()
        self._reading = False

    def lines(self, cancel: threading.Event) -> Iterator[str]:
        while True:
            check_cancelled(cancel)
            if not self._reading:
                self._reading = True
                threading.Thread(target=self._read, daemon=True).start()
            try:
                line = self._lines.get(timeout=0.1)
            except Empty:
                continue
            self._reading = False
            if not line:
                return
            yield line.rstrip("\r\n")

    def _read(self) -> None:
        try:
            self._lines.put(sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace"))
        except (OSError, ValueError, AttributeError):  # There is no standard input.
            self._lines.put("")


_input = _Input()
_terminal = threading.Lock()  # Only one worker may use the terminal at a time.


class HumanModel(ChatModel):
    """Prints the messages that a server would be sent, and reads the reply from standard input."""

    protocol = CHAT_COMPLETIONS
    route = "you, at this terminal"

    def __init__(self, config: AgentConfig) -> None:
        super().__init__(HUMAN, config)
        self._shown: list[Json] = []
        self._folder: TemporaryFolder | None = None
        self._picture_numbers = count(1)

    @property
    def listing(self) -> ModelInfo:
        return ModelInfo(prices=FREE)

    def send(self, request: Json, cancel: threading.Event) -> Completion:
        with holding(_terminal, partial(check_cancelled, cancel)):
            self._show(request["messages"])
            reply = _read_reply(cancel)
            self._shown = request["messages"]
        return ChatCompletion.of_text(reply)

    def _show(self, messages: list[Json]) -> None:
        texts = [_text(entry["content"]) for entry in messages]
        lines = [f"\n===== Prompt: {len(messages)} messages, {sum(map(len, texts)):,} characters"]
        same = 0
        while same < min(len(messages), len(self._shown)) and messages[same] == self._shown[same]:
            same += 1
        if same:
            lines.append(f"----- The first {same} of them are the same as in the last prompt.")
        for entry, text in zip(messages[same:], texts[same:], strict=True):
            lines += [f"----- {entry['role']}", text, *self._save_pictures(entry["content"])]
        lines.append(f"===== {_HOW_TO_END}:")
        # Pages and files can hold escape sequences, which a terminal would obey.
        shown = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", "\n".join(lines))
        print(shown, file=sys.stderr, flush=True)

    def _save_pictures(self, content: Any) -> Iterator[str]:
        for part in content if isinstance(content, list) else []:
            if part["type"] == "image_url":
                header, _, data = part["image_url"]["url"].partition(";base64,")
                self._folder = self._folder or TemporaryFolder()
                name = f"{next(self._picture_numbers)}.{header.rpartition('/')[2]}"
                (self._folder.path / name).write_bytes(base64.b64decode(data))
                yield f"[Picture: {self._folder.path / name}]"


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if "text" in part)
    return str(content or "")


def _read_reply(cancel: threading.Event) -> str:
    lines: list[str] = []
    in_code = False
    for line in _input.lines(cancel):
        if not lines and line.strip() in ("", "."):
            continue  # Left over from the reply before.
        if line == ".":
            break
        lines.append(line)
        if (in_code and line.rstrip() == "```") or line.rstrip().endswith("</code>"):
            break
        in_code = in_code or line.lstrip().startswith("```")
    if not lines:
        raise ModelUnavailableError(
            "The input ended before a reply was given.",
            "--model human reads each reply from the terminal, or from standard input.",
        )
    return "\n".join(lines)
