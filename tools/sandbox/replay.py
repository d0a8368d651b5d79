"""A sandbox that records its steps, and replays them to resume after a pause.

A recorded step returns its recorded output at once. Its code is run again only when new steps
are about to follow, to rebuild the variables and files. Tool calls are then answered from the
record, except those of tools that are marked `repeatable`.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tools.base.errors import GaiaError, InputError
from tools.base.record import Record, digest
from tools.base.workspace import Workspace
from tools.sandbox.arguments import ArgumentError, Encoder, decode
from tools.sandbox.executor import CodeError, CodeOutput, SandboxExecutor, describe_error

# The most bytes of files recorded for one tool call. Files beyond this are not recorded.
MAX_FILE_BYTES = 10_000_000


@dataclass(frozen=True)
class Outcome:
    printed: str
    error: str | None = None
    output: Any = None
    is_final_answer: bool = False


class ReplayingExecutor(SandboxExecutor):
    """Records and replays steps. `name` separates its entries from other attempts' in `record`."""

    def __init__(self, record: Record, name: str, workspace: Workspace, **options: Any) -> None:
        super().__init__(workspace, **options)
        self.has_lost_state = False
        """Whether a replay could not rebuild everything. The model has been told."""
        self._record = record
        self._name = name
        self._steps = 0
        self._current_step = 0
        self._skipped: list[tuple[int, str, Outcome]] = []
        self._is_replaying = False
        self._losses: list[str] = []

    def run_unrecorded(self, code: str) -> CodeOutput:
        """Run code that is not a step. It is not recorded, so each try runs it again."""
        return super().__call__(code)

    def __call__(self, code_action: str) -> CodeOutput:
        self._steps += 1
        if stored := self._record.take("code", self._name):
            outcome = Outcome(**stored)
            self._skipped.append((self._steps, code_action, outcome))
            goes_on = not (outcome.is_final_answer or self._record.has("code", self._name))
            note = self._replay() if goes_on else ""
        else:
            note = self._replay()
            outcome = self._run_step(self._steps, code_action)
            self._record.add("code", self._name, asdict(outcome))
        if outcome.error:
            raise CodeError(outcome.error, note + outcome.printed)
        return CodeOutput(outcome.output, note + outcome.printed, outcome.is_final_answer)

    def _run_step(self, number: int, code: str) -> Outcome:
        self._current_step = number
        try:
            result = self.run_unrecorded(code)
        except CodeError as error:
            return Outcome(error.printed, str(error))
        return Outcome(result.logs, None, result.output, result.is_final_answer)

    def _replay(self) -> str:
        """Run the skipped steps, and return a note for the model if something came out changed."""
        if not self._skipped:
            return ""
        seconds, self._record.seconds, self._is_replaying = self._record.seconds, 0, True
        for number, code, before in self._skipped:
            now = self._run_step(number, code)
            first_line = code.strip().partition("\n")[0][:80]
            if now.error and not before.error:
                reason = now.error.splitlines()[-1][:200]
                self._losses.append(f"The code that starts `{first_line}` failed: {reason}")
            elif now.printed != before.printed:
                self._losses.append(f"The code that starts `{first_line}` printed something else.")
        self._record.seconds, self._is_replaying, self._skipped = seconds, False, []
        losses, self._losses = " ".join(self._losses[:10]), []
        self.has_lost_state |= bool(losses)
        return losses and (
            "[The work was paused, and your code was run again to restore its variables and "
            f"files. {losses} Check what you need from there before you use it.]\n"
        )

    def _invoke(self, name: str, arguments: Any) -> Any:
        invoke = super()._invoke
        if getattr(self._tools[name], "repeatable", False) and self._is_replaying:
            args, kwargs = decode(arguments)
            # Skip `meter`: the original call was counted.
            return self._tools[name](*args, **kwargs)
        if getattr(self._tools[name], "repeatable", False) or not self._record.is_kept:
            return invoke(name, arguments)
        # The workspace's path differs from one try to the next.
        text = json.dumps(arguments).replace(json.dumps(str(self._workspace.root))[1:-1], "")
        key = f"{self._name}, step {self._current_step}, {name} {digest(text)}"
        if stored := self._record.take("tool", key):
            return self._recorded_result(stored)
        if self._is_replaying:
            raise GaiaError("This call differs from the one before the pause, so it was not made.")
        return self._record_call(key, lambda: invoke(name, arguments))

    def _record_call(self, key: str, call: Callable[[], Any]) -> Any:
        before = set(self._workspace.root.rglob("*"))
        try:
            value = call()
        except self._fatal:
            raise
        except Exception as error:
            self._record.add("tool", key, {"error": describe_error(error), "files": {}})
            raise
        try:
            result = {"value": Encoder().encode(value)}
        except ArgumentError:
            result = {"error": "Its result could not be kept over the pause."}
        self._record.add("tool", key, result | {"files": self._new_files(before)})
        return value

    def _new_files(self, before: set[Path]) -> dict[str, str | None]:
        root, room = self._workspace.root, MAX_FILE_BYTES
        files: dict[str, str | None] = {}
        for path in sorted(set(root.rglob("*")) - before):
            if path.is_file() and path == path.resolve():  # A link could lead anywhere.
                room -= path.stat().st_size
                content = b64encode(path.read_bytes()).decode() if room >= 0 else None
                files[path.relative_to(root).as_posix()] = content
        return files

    def _recorded_result(self, stored: dict[str, Any]) -> Any:
        for name, content in stored["files"].items():
            if content is None:
                self._losses.append(f"The file {name} was too large to keep: fetch it again.")
            else:
                self._restore_file(name, b64decode(content))
        if "error" in stored:
            raise GaiaError(stored["error"])
        return decode(stored["value"])

    def _restore_file(self, name: str, content: bytes) -> None:
        """Write a recorded file. Its name is checked, as the record may come from someone else."""
        path = (self._workspace.root / name).resolve()
        if not path.is_relative_to(self._workspace.root):
            raise InputError(f"{name} is outside the working folder.")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
