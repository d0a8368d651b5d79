"""Apply the current post-processing to a run's raw answers, and save them in a new folder."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from itertools import count
from pathlib import Path
from typing import Any

from smolagents import ChatMessage, Model

from agent import AgentConfig, strip_answer
from agent.models.metered import MeteredModel
from agent.postprocess.stages import postprocess
from agent.postprocess.vocabulary import UNKNOWN
from eval.base.describe import describe_model
from eval.base.provenance import provenance, stamp
from eval.store import verdicts
from eval.store.calls import CallsInMemory
from eval.store.result import Result
from eval.store.run_folder import is_run, open_run, read_run
from eval.store.stored_run import Run
from tools.base.errors import InputError

_ROLE = "rescore"  # The new format pass has prices of its own.
_PRICES = ("input", "output", "cached", "cache_write")
_OF_A_SWEEP = ("variant", "position", "repeat")


def rescore(run: Run, out: Path | None, config: AgentConfig, model: Model | None = None) -> Run:
    """Post-process a run again. With no `model`, the format pass reuses its stored reply."""
    if run.kind != "gaia":
        raise InputError(f"A run of kind {run.kind} has no post-processing to apply again.")
    out = out or _free_folder(run.folder if run.folder.name.strip(".") else run.folder.resolve())
    if is_run(out) or (out / "results.jsonl").exists():
        raise InputError(f"{out} already holds a run. Choose another --out.")
    config = config.model_copy(update={"postprocess": True})
    questions = {task.task_id: task.question for task in run.tasks}
    counted = run.results
    results = [
        _again(result, questions[result.task_id], config, model)
        if result is counted.get(result.task_id)
        and result.status != "error"
        and result.task_id in questions
        else result
        for result in run.attempts
    ]
    with (
        _whole_or_none(out) as folder,
        open_run(folder, _info(run, config, model), run.tasks) as writer,
    ):
        for result in results:
            writer.append_from(run, result)
        # The verdicts on unchanged answers are still valid.
        if (run.folder / verdicts.FILE).exists():
            shutil.copyfile(run.folder / verdicts.FILE, folder / verdicts.FILE)
    return read_run(out)


@contextmanager
def _whole_or_none(out: Path) -> Iterator[Path]:
    """Yield a temporary folder, whose content moves to `out` only once it is complete."""
    out = out.resolve()
    staging = out.with_name(f".{out.name}.partial")
    shutil.rmtree(staging, ignore_errors=True)  # A killed process may have left this folder.
    try:
        yield (folder := staging / "run")
        if not out.exists():
            folder.rename(out)
            return
        # Without run.json a folder is not a run, so that file is moved last.
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name == "run.json"):
            if entry.name != ".gitignore":  # It would hide the folder's other files from Git.
                entry.rename(out / entry.name)
    except OSError as error:
        raise InputError(f"Cannot write a run in {out}: {error.strerror}.") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


class _StoredReply(Model):  # type: ignore[misc]
    def __init__(self, reply: str) -> None:
        super().__init__(model_id="the stored reply")
        self._reply = reply

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        return ChatMessage("assistant", self._reply)


def _again(result: Result, question: str, config: AgentConfig, model: Model | None) -> Result:
    logged, is_paid = CallsInMemory(), model is not None
    if not model and result.formatted and strip_answer(question, result.raw) == result.stripped:
        # The stored reply is valid, since the input of the format pass is the same.
        model = _StoredReply(result.formatted)
    metered = model and MeteredModel(model, threading.Event(), record=logged)
    metered = metered and metered.with_model(model, _ROLE).used_for("format")
    stages = postprocess(question, result.raw, config, metered)
    result = result.model_copy(update={"new_calls": logged.calls if is_paid else []})
    result.stripped, result.formatted, result.answer = astuple(stages)
    result.status = "no_answer" if stages.final == UNKNOWN else "answered"
    if metered:
        result.set_usage(result + metered.usage)
    return result


def _info(run: Run, config: AgentConfig, model: Model | None) -> dict[str, Any]:
    info = {name: value for name, value in run.info.items() if name not in _OF_A_SWEEP}
    changed = {"postprocess": True, "format_pass": config.format_pass}
    if model and info.get("prices"):
        own = describe_model(model, config)["prices"] or info["prices"]
        info["prices"] = info["prices"] | {
            f"{_ROLE}_{name}": own[name] for name in _PRICES if name in own
        }
    how = f"the format pass by {model.model_id}" if model else "no model call"
    return {
        **info,
        **stamp(),
        "rescored_with": provenance(),
        "rescored": f"from {run.folder.resolve().name}, with {how}",
        "config": info.get("config", {}) | changed,
        "fingerprint": info.get("fingerprint", {}) | changed,
    }


def _free_folder(source: Path) -> Path:
    names = (f"{source.name}-rescored" + (f"-{n}" if n > 1 else "") for n in count(1))
    return next(folder for folder in map(source.with_name, names) if not folder.exists())
