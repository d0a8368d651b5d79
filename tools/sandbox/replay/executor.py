"""A sandbox that records its steps, and replays them to resume after a pause.

A recorded step returns its recorded output at once. Its code is run again only when new steps
are about to follow, to rebuild the variables and files. Tool calls are then answered from the
record, except those of tools that are marked `repeatable`.
"""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from tools.base.errors import GaiaError
from tools.base.record import Record, digest
from tools.base.workspace import Workspace
from tools.sandbox.arguments import ArgumentError, Encoder, decode
from tools.sandbox.executor import CodeOutput, Outcome, SandboxExecutor, ToolCall, describe_error
from tools.sandbox.replay.files import Changes, FolderWatcher, record_files, recorded_files
from tools.sandbox.replay.state import StateLog, ToolState

MAX_DIFFERENCES = 10
_NOTE = (
    "[The work was paused, and your code was run again to restore its variables and files. "
    "{} Check what you need from there before you use it.]\n"
)


class ReplayingExecutor(SandboxExecutor):
    """Records and replays steps. `name` separates its entries from other attempts' in `record`."""

    def __init__(
        self,
        record: Record,
        name: str,
        workspace: Workspace,
        tool_state: ToolState | None = None,
        **options: Any,
    ) -> None:
        super().__init__(workspace, **options)
        self.has_lost_state = False
        """Whether a replay could not rebuild everything. The model has been told."""
        self.restarts = 0
        """How many steps, recorded or new, have ended with the loss of all variables."""
        self._record, self._name = record, name
        self._state = StateLog(record, name, tool_state) if tool_state else None
        self._steps = self._running_step = 0
        self._skipped: list[tuple[int, str, Outcome]] = []
        self._has_started = self._is_replaying = False
        self._differences: list[str] = []
        self._shared_files: set[str] = set()
        """The files that changed during this step's tool calls while other threads were running."""
        self._new_code = ""
        self._earlier_tries = record.earlier("start", name)
        self.seed = self._earlier_tries[0]["seed"] if self._earlier_tries else self.seed

    def run_unrecorded(self, code: str) -> CodeOutput:
        """Run code that is not a step. It is not recorded, so each try runs it again."""
        self._record_start()
        return super().__call__(code)

    def __call__(self, code_action: str) -> CodeOutput:
        self._steps += 1
        if stored := self._record.take("code", self._name):
            outcome = Outcome(**stored)
            self._skipped.append((self._steps, code_action, outcome))
            if not (outcome.is_final_answer or self._record.has("code", self._name)):
                self._replay()
        else:
            self._replay()
            outcome = self._new_step(code_action)
        if outcome.has_lost_variables:
            self.restarts += 1
        return outcome.after(self._note()).result()

    def _record_start(self) -> None:
        if not self._has_started:
            self._has_started = True
            start = {"seed": self.seed, "folder": str(self._workspace.root)}
            self._record.add("start", self._name, start)

    def _note(self) -> str:
        """What this try and earlier ones tell the model at this step about their replays."""
        name = f"{self._name}, step {self._steps}"
        notes = self._record.earlier("note", name)
        # If the model has replied to this step already, what it saw then must not change.
        if self._differences and not self._record.has("reply", self._name):
            differences, self._differences = list(dict.fromkeys(self._differences)), []
            notes.append(_NOTE.format(" ".join(differences[:MAX_DIFFERENCES])))
            self._record.add("note", name, notes[-1])
        self.has_lost_state |= bool(notes)
        return "".join(dict.fromkeys(notes))

    def _new_step(self, code: str) -> Outcome:
        self._running_step, self._shared_files = self._steps, set()
        self._new_code += code
        outcome = self._step(self._moved(code))
        # Which thread changed such a file is unknown, so a replay sets it right after the step.
        files = record_files(self._record, self._workspace.root, self._shared_files)
        self._record.add("code", self._name, asdict(replace(outcome, files=files)))
        return outcome

    def _replay(self) -> None:
        """Restore the tools' state, run the skipped steps, and list what came out differently."""
        self._record_start()
        if self._state:
            self._differences += self._state.restore()
        if not self._skipped:
            return
        skipped, self._skipped, self._is_replaying = self._skipped, [], True
        with self._record.replaying():
            for number, code, before in skipped:
                self._running_step = number
                files = self._files(before.files)
                now = self._step(self._moved(code), before.call_order, files)
                if difference := self._difference(before, now):
                    first_line = code.strip().partition("\n")[0][:80]
                    self._differences.append(f"The code that starts `{first_line}` {difference}")
        self._is_replaying = False
        changed = [
            name for name, value in before.variables.items() if now.variables.get(name) != value
        ]
        if changed:
            self._differences.insert(0, f"These variables have changed: {', '.join(changed[:20])}.")

    def _difference(self, before: Outcome, now: Outcome) -> str | None:
        def differ(earlier: str | None, later: str | None) -> bool:
            return _without_addresses(self._moved(earlier or "")) != _without_addresses(later or "")

        if before.has_lost_variables and now.has_lost_variables:
            return None  # How much it printed before it was stopped is chance.
        if now.error and differ(before.error, now.error):
            return f"failed: {now.error.splitlines()[-1][:200]}"
        if before.error and not now.error:
            return "did not fail this time."
        return "printed something else." if differ(before.printed, now.printed) else None

    def _moved(self, text: str) -> str:
        """Replace the workspace's paths in earlier tries, which the model may have seen."""
        for start in self._earlier_tries:
            old, new = start["folder"], str(self._workspace.root)
            text = text.replace(_escaped(old), _escaped(new)).replace(old, new)
        return text

    def _invoke(self, call: ToolCall) -> Any:
        tool, invoke = self._tools[call.tool], super()._invoke
        is_repeatable = getattr(tool, "repeatable", False)
        if is_repeatable and self._is_replaying:
            args, kwargs = call.decoded
            return tool(*args, **kwargs)  # Skip `meter`: the original call was counted.
        if is_repeatable or not self._record.is_kept:
            return invoke(call)
        # The workspace's path differs from one try to the next.
        arguments = json.dumps(call.arguments).replace(_escaped(str(self._workspace.root)), "")
        key = f"{self._name}, step {self._running_step}, {call.tool} {digest(arguments)}"
        if stored := self._record.take("tool", key):
            return self._recorded_result(call, stored)
        if self._is_replaying:
            self._differences.append(f"A call of {call.tool} was not in the record, and failed.")
            raise GaiaError("This call differs from the one before the pause, so it was not made.")
        # An uploaded step may have left a thread or a function behind that calls the user's tools.
        is_asked_for = self._is_thread_safe(call.tool) or call.tool in self._new_code
        if self._record.is_uploaded and not is_asked_for:
            raise GaiaError("Code from before the pause may not call it. Call it in a new step.")
        return self._record_call(call, key, invoke)

    def _record_call(self, call: ToolCall, key: str, invoke: Callable[[ToolCall], Any]) -> Any:
        # The tools that run at the same time as others only ever add files.
        watcher = FolderWatcher(self._workspace.root, only_new=self._is_thread_safe(call.tool))

        def add(result: dict[str, Any]) -> None:
            if self._state:
                self._state.save()
            files = record_files(self._record, self._workspace.root, changed := watcher.changed())
            self._shared_files.update(changed if call.has_threads else ())
            self._record.add("tool", key, result | {"files": files})

        try:
            value = invoke(call)
        except self._fatal:
            raise
        except Exception as error:
            add({"error": describe_error(error)})
            raise
        try:
            add({"value": Encoder().encode(value)})
        except ArgumentError:
            add({"error": "Its result could not be kept over the pause."})
        return value

    def _recorded_result(self, call: ToolCall, stored: dict[str, Any]) -> Any:
        changes: Changes = stored["files"]
        if changes and call.has_threads and not self._is_replaying:
            self._differences.append(
                f"Threads may have written to these files twice: {', '.join([*changes][:20])}."
            )
        call.files = self._files(changes)
        if "error" in stored:
            raise GaiaError(self._moved(stored["error"]))
        return decode(json.loads(self._moved(json.dumps(stored["value"]))))

    def _files(self, changes: Changes) -> dict[str, bytes | str]:
        files = recorded_files(self._record, changes)
        if lost := [name for name in changes if name not in files]:
            self._differences.append(f"These files could not be kept: {', '.join(lost[:20])}.")
        return files


def _escaped(path: str) -> str:
    """A path as it stands inside a JSON string."""
    return json.dumps(path)[1:-1]


def _without_addresses(text: str) -> str:
    return re.sub(r" at 0x[0-9A-Fa-f]+", "", text)
