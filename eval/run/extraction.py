"""The tasks and the solver for a run that extracts figures from financial reports."""

import hashlib
import json
import math
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from agent import AgentConfig
from agent.models.asker import Asker
from agent.models.choose import choose_model
from eval.base.describe import describe_model
from eval.run.solver import failure
from eval.run.sweep import Sweep, read_sweep
from eval.store.calls import CallsInMemory
from eval.store.result import Result
from eval.tasks.files import read_rows
from eval.tasks.task import Task
from tools.base.errors import GaiaError, InputError
from tools.finance.extract import Extractor
from tools.finance.record import Financials
from tools.finance.storage import File
from tools.finance.text.vocabulary import COMPANY, PERIOD

QUESTION = "Extract the financial figures from the attached report."
OWN_SETTINGS = ("method", "fields", "prompts")


def load_reports(truth: Path, pdfs: File, scratch: Path) -> list[Task]:
    """A task for each row of `truth`. Remote reports are downloaded into `scratch`."""
    tasks: dict[str, Task] = {}
    for place, name, reference in _references(truth):
        if name in tasks:
            raise InputError(f"{truth}, {place}: {name} is listed twice.")
        try:
            path = pdfs.child(name.replace("\\", "/")).fetch(scratch)
            missing = None if path.is_file() else f"There is no file {path}."
            tasks[name] = Task(name, QUESTION, reference, file=path, unavailable=missing)
        except GaiaError as error:
            tasks[name] = Task(name, QUESTION, reference, unavailable=str(error))
    if not tasks:
        raise InputError(f"{truth} lists no reports.")
    if all(task.unavailable for task in tasks.values()):
        first = next(iter(tasks.values())).unavailable
        raise InputError(f"No report is available. {first} Name their folder with --pdfs.")
    return list(tasks.values())


def _references(truth: Path) -> Iterator[tuple[str, str, dict[str, Any]]]:
    for place, cells in read_rows(truth):
        row = {"_".join(key.lower().split()): value for key, value in cells.items()}
        name, reference = str(row.get("file_name") or "").strip(), row.get("ground_truth")
        if not name or reference is None:
            raise InputError(f"{truth}, {place}: file_name and ground_truth are both needed.")
        try:
            reference = json.loads(reference) if isinstance(reference, str) else reference
        except json.JSONDecodeError as error:
            raise InputError(f"{truth}, {place}: ground_truth is not JSON ({error.msg}).") from None
        if not reference or not isinstance(reference, dict):
            raise InputError(f"{truth}, {place}: ground_truth must be a JSON object with keys.")
        yield place, name, {key.strip(): _typed(key, value) for key, value in reference.items()}


def _typed(key: str, value: Any) -> Any:
    """Turn numbers stored as text into numbers, and pandas' NaN into None."""
    if isinstance(value, float) and math.isnan(value):
        return None
    value = " ".join(value.split()) if isinstance(value, str) else value
    try:
        number = json.loads(value) if key not in (COMPANY, PERIOD) else None
    except (TypeError, ValueError):
        return value
    return number if type(number) in (int, float) else value


def read_variants(file: Path | None, **flags: Any) -> Sweep:
    """Read a sweep. Its `fields` and `prompts` paths are relative to the settings file."""
    sweep = read_sweep(file, **flags)
    for settings in sweep.variants.values():
        for name in ("fields", "prompts"):
            if file and settings.get(name) and not flags.get(name):
                settings[name] = file.parent / str(settings[name])
    return sweep


class ExtractionSolver:
    """Solves extraction tasks. `settings` has `OWN_SETTINGS`, and `AgentConfig`'s for a model."""

    def __init__(self, settings: dict[str, Any], cancel: threading.Event | None = None) -> None:
        self._own = {name: settings[name] for name in OWN_SETTINGS if settings.get(name)}
        self._config = AgentConfig.load(
            **{k: v for k, v in settings.items() if k not in OWN_SETTINGS}
        )
        self.cancel = cancel or threading.Event()
        self.extractor = Extractor.load(**self._own)
        self.model = choose_model(self._config) if self.extractor.needs_model else None

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the loaded fields and prompts and the model's name, for another computer."""
        config = self._config.model_copy(update={"model": self.model and self.model.model_id})
        return {"_own": self._own, "_config": config, "extractor": self.extractor}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, cancel=threading.Event())
        self.model = choose_model(self._config) if self.extractor.needs_model else None

    def asker(self, record: CallsInMemory | None = None) -> Asker | None:
        return Asker(self.model, self.cancel, record) if self.model else None

    def __call__(self, task: Task) -> Result:
        started, ask = time.monotonic(), self.asker(logged := CallsInMemory())
        try:
            assert task.file
            result = _answered(task, self.extractor(task.file, ask))
        except Exception as error:
            result = failure(task, error)
        result.seconds = round(time.monotonic() - started, 3)
        if ask:
            result.steps, result.new_calls = [*ask.calls, *result.steps], logged.calls
            result.set_usage(ask.meter.usage)
        return result

    def describe(self) -> dict[str, Any]:
        """Return the solver's part of run.json, without any secrets."""
        extractor = self.extractor
        config = {name: str(value) for name, value in self._own.items()}
        config["method"] = extractor.method
        fingerprint = {"method": extractor.method, "fields": _digest(extractor.fields.values())}
        about: dict[str, Any] = {"model": None, "prices": {"input": 0, "output": 0}}
        if self.model:
            sampling = self._config.model_dump(
                include={"temperature", "max_tokens", "reasoning_effort"}
            )
            about = describe_model(self.model, self._config)
            config |= sampling
            fingerprint |= {
                "model": about["model"],
                "prompts": _digest([extractor.prompts]),
                **sampling,
            }
        return {"kind": "extraction", **about, "config": config, "fingerprint": fingerprint}


def _answered(task: Task, financials: Financials) -> Result:
    record = financials.to_record()
    flags = ["ocr"] if any(value.source == "ocr" for value in financials.values.values()) else []
    if financials.failed_checks:
        flags.append("failed_check")
    if financials.doubts:
        flags.append("warning")
    steps = [financials.to_dict()]
    return Result(
        task_id=task.task_id, status="answered", raw=record, answer=record, flags=flags, steps=steps
    )


def _digest(models: Iterable[BaseModel]) -> str:
    text = "".join(model.model_dump_json() for model in models)
    return hashlib.sha256(text.encode()).hexdigest()[:12]
