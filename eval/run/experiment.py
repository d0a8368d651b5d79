"""Check and carry out the runs of a sweep, for the command line and for `evaluate`."""

import re
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from agent import AgentConfig
from eval.run.budget import Budget
from eval.run.pools import Pool
from eval.run.runner import Solves, describe, run_tasks
from eval.run.scoring import Scorer, score_run
from eval.run.setup_checks import require_search
from eval.run.solver import Solver
from eval.run.sweep import Sweep
from eval.store.result import Result
from eval.store.run_folder import check_resume, is_run, open_run, read_run
from eval.store.stored_run import Run
from eval.store.verdicts import read_verdicts
from eval.tasks.task import TaskSet
from tools.base.errors import InputError

Settings = dict[str, Any]
MakeSolver = Callable[[Settings, threading.Event], Solves]
MakeScorers = Callable[[Settings, threading.Event], Sequence[Scorer]]


class RunProgress(Protocol):
    def on_start(self, run: Run) -> None: ...

    def on_result(self, result: Result) -> None: ...


class Experiment:
    """The runs of a sweep. All are checked first, so mistakes are found before any spending."""

    def __init__(
        self,
        task_set: TaskSet,
        sweep: Sweep,
        out: Path,
        budget: Budget,
        make_solver: MakeSolver,
        make_scorers: MakeScorers | None = None,
    ) -> None:
        self.task_set, self.budget, self.cancel = task_set, budget, threading.Event()
        self.plan = sweep.runs(out)
        self.solvers: dict[str, Solves] = {}
        self.scorers: dict[str, Sequence[Scorer]] = {}
        self._sweep = sweep
        unfinished = {}
        for name, _, folder in self.plan:
            stored = read_run(folder) if is_run(folder) else None
            try:
                if name not in self.solvers:
                    settings = _with_model(sweep.variants[name], stored)
                    self.scorers[name] = make_scorers(settings, self.cancel) if make_scorers else ()
                    self.solvers[name] = make_solver(settings, self.cancel)
            except InputError as error:
                raise InputError(f"Variant {name}: {error}" if name else str(error)) from error
            self._admit(name, stored)
            if not stored or task_set.ids - stored.finished:
                unfinished[name] = self.solvers[name]
        for solver in unfinished.values():
            if task_set.name == "gaia" and isinstance(solver, Solver):
                require_search(solver.agent)

    def run(
        self, pool: Pool, show: Callable[[int], AbstractContextManager[RunProgress]]
    ) -> str | None:
        """Carry out the runs, and return why they paused, if they did.

        `show` is called with the number of each run as it starts.
        """
        # Create every run folder first, so that a paused sweep shows all of its pending runs.
        for name, repeat, folder in self.plan:
            info = self._info(name) | self._sweep.labels(name, repeat)
            with open_run(folder, info, self.task_set.tasks):
                pass
        for number, (name, _, folder) in enumerate(self.plan, 1):
            with show(number) as progress:
                paused = run_tasks(
                    folder,
                    self.task_set,
                    self.solvers[name],
                    pool=pool,
                    cancel=self.cancel,
                    budget=self.budget,
                    on_start=progress.on_start,
                    on_result=progress.on_result,
                )
            unscored = self._score(name, folder, pool.size)
            if paused or unscored or self.cancel.is_set():
                return paused or unscored
        return None

    def runs(self) -> list[Run]:
        """Read the runs from the disk, with only the selected tasks."""
        return [read_run(folder).only(self.task_set.ids) for _, _, folder in self.plan]

    def close(self) -> None:
        for solver in self.solvers.values():
            if isinstance(solver, Solver):
                solver.close()

    def _score(self, name: str, folder: Path, workers: int) -> str | None:
        paused = None
        for scorer in self.scorers[name]:
            with open_run(folder, self._info(name), self.task_set.tasks) as writer:
                run = writer.run.only(self.task_set.ids)
                paused = score_run(run, scorer, self.budget, self.cancel, workers) or paused
        return paused

    def _admit(self, name: str, stored: Run | None) -> None:
        """Check that a run can go ahead, and count what it has already spent."""
        info = self._info(name)
        if stored:
            if stored.info.get("rerun") != info.get("rerun"):
                raise InputError(
                    f"{stored.folder} holds a run whose tasks were selected in another way.",
                    "A rerun needs a folder of its own. Choose another --out.",
                )
            check_resume(stored, info, self.task_set.tasks)
            info = info if info.get("prices") else stored.info
            self.budget.spend(stored.attempts, info)
            self.budget.spend_on_verdicts(read_verdicts(stored))
        judges = (scorer.info for scorer in self.scorers[name] if scorer.kind == "judge")
        for prefix, paid in [("", info), *(("judge_", judge) for judge in judges)]:
            if self.budget.max_cost is not None and not paid.get("prices"):
                raise InputError(
                    f"--max-cost needs prices, and the provider of {paid.get('model')} lists none.",
                    f"Set {prefix}input_price and {prefix}output_price (dollars a million tokens), "
                    "or use --token-budget.",
                )

    def _info(self, name: str) -> dict[str, Any]:
        return describe(self.task_set, self.solvers[name])


def default_folder(task_set: TaskSet, sweep: Sweep, config: Path | None = None) -> Path:
    parts = [Path(task_set.name.removeprefix("local:")).stem]
    if task_set.split not in (None, "validation"):
        parts.append(str(task_set.split))
    if rerun := task_set.rerun:
        parts = [rerun["of"], *rerun["groups"]]
    if config:
        parts.append(config.stem)
    settings = sweep.variants.get("", {})
    named = (settings.get(name) for name in ("agent", "model"))
    parts += [Path(str(name)).name.replace(".py:", "-") for name in named if name]
    return Path("runs", re.sub(r"[^\w.-]+", "-", "-".join(parts)))


def _with_model(settings: Settings, stored: Run | None) -> Settings:
    """If no model is named, a resumed run of our agent keeps its model, whatever the default is."""
    if not stored or stored.info.get("agent") or settings.get("model") or AgentConfig.load().model:
        return settings
    return settings | {"model": stored.info.get("model")}
