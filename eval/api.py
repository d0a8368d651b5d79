"""Making and reading runs from Python, also in a notebook."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from agent import AgentConfig
from agent.models.remote.server import hub_token
from eval.external.host.calling import is_a
from eval.report.export import table_rows
from eval.report.summary import summarise
from eval.run.budget import Budget
from eval.run.experiment import Experiment, default_folder
from eval.run.pools import Threads
from eval.run.rerun import select_tasks
from eval.run.scoring import make_scorers
from eval.run.solver import Solver
from eval.run.sweep import Sweep, read_sweep
from eval.store.result import Result
from eval.store.run_folder import read_run
from eval.store.stored_run import Run
from eval.tasks.task import TaskSource
from tools.base.errors import InputError

if TYPE_CHECKING:
    import pandas

logger = logging.getLogger(__name__)


class LoadedRun(Run):
    """A run as `evaluate` and `load_run` return it."""

    def summary(self) -> dict[str, Any]:
        """The figures that `report --json` prints."""
        return summarise(self)

    def to_frame(self) -> "pandas.DataFrame":
        """One row for each task, with the columns of `export --format csv`."""
        import pandas

        return pandas.DataFrame(table_rows(self))

    def __repr__(self) -> str:
        """Show only counts: a notebook prints this, and GAIA's questions may not be reshared."""
        summary = self.summary()
        names = ("total", "correct", "errors", "pending")
        counts = ", ".join(f"{name}={summary[name]}" for name in names)
        note = ", selected with the references" if self.is_selected_by_references else ""
        return f"<Run {self.folder}: {counts}{note}>"


def load_run(folder: str | Path) -> LoadedRun:
    """Read a run folder, also while it is being written."""
    return LoadedRun(**vars(read_run(Path(folder).expanduser())))


def evaluate(
    tasks: TaskSource = "sample",
    *,
    agent: Any = None,
    config: AgentConfig | Mapping[str, Any] | str | Path | None = None,
    out: str | Path | None = None,
    scorer: Callable[..., Any] | str | None = None,
    workers: int = 1,
    max_cost: float | None = None,
    token_budget: int | None = None,
    rerun: str | Collection[str] = (),
    rerun_from: Run | str | Path | None = None,
    progress: bool = True,
    **selection: Any,
) -> LoadedRun:
    """Run and score tasks as `gaia-agent eval` does. Repeat the call to resume the run.

    `agent` is `FILE.py:NAME`, which runs in a child process, or a function, a class or an agent,
    which runs in this one. `selection` takes `split`, `levels`, `ids`, `course`, `limit`,
    `revision` and `columns`. A run that pauses is returned as it stands, with a warning.
    """
    if workers < 1:
        raise InputError("workers must be 1 or more.")
    given: Any = None if isinstance(agent, str) else agent
    is_ours = is_a(type(given), "GaiaAgent")
    if workers > 1 and is_a(type(given), "MultiStepAgent") and not is_ours:
        raise InputError(
            "A smolagents agent has one memory, so it takes one question at a time.",
            "For more workers, pass a function that makes a new agent for each question.",
        )
    named = {name: v for name, v in (("agent", agent), ("scorer", scorer)) if isinstance(v, str)}
    settings = _settings(given.config if config is None and is_ours else config) | named
    earlier = rerun_from.folder if isinstance(rerun_from, Run) else rerun_from
    task_set = select_tasks(
        tasks,
        _several(rerun),
        Path(earlier) if earlier else None,
        **{"token": hub_token(AgentConfig.load(None, **settings))} | _selection(selection),
    )
    if not out:
        name = {} if given is None else {"agent": getattr(given, "__name__", type(given).__name__)}
        out = default_folder(task_set, Sweep({"": settings | name}))
    function = None if isinstance(scorer, str) else scorer
    experiment = Experiment(
        task_set,
        Sweep({"": settings}),
        Path(out).expanduser(),
        Budget(max_cost, token_budget),
        lambda own, cancel: Solver(
            AgentConfig.load(None, **own), cancel, agent=given, hidden=task_set.files
        ),
        lambda own, cancel: make_scorers(AgentConfig.load(None, **own), cancel, function),
    )
    with closing(Threads(workers)) as pool, closing(experiment):
        if paused := experiment.run(pool, lambda _: closing(_Bar(progress))):
            logger.warning("Paused. %s The same call resumes.", paused)
    return LoadedRun(**vars(experiment.runs()[0]))


class _Bar:
    def __init__(self, is_shown: bool) -> None:
        self._bar = tqdm(unit="task", disable=not is_shown)

    def on_start(self, run: Run) -> None:
        self._bar.reset(total=len(run.tasks) - len(run.finished))

    def on_result(self, result: Result) -> None:
        if not result.interrupted:
            self._bar.update()

    def close(self) -> None:
        self._bar.close()


def _settings(config: AgentConfig | Mapping[str, Any] | str | Path | None) -> dict[str, Any]:
    if isinstance(config, AgentConfig):
        return {name: getattr(config, name) for name in config.model_fields_set}
    if not isinstance(config, str | Path):
        return dict(config or {})
    if not (sweep := read_sweep(Path(config))).is_plain:
        raise InputError(f"{config} is a sweep. Call evaluate once for each variant.")
    return sweep.variants[""]


def _selection(given: dict[str, Any]) -> dict[str, Any]:
    """Accept `level` and `id` for `levels` and `ids`, and a single value in place of a list."""
    plural = {"level": "levels", "id": "ids"}
    named = {plural.get(name, name): value for name, value in given.items()}
    return named | {name: _several(named[name]) for name in plural.values() if name in named}


def _several(value: Any) -> list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(str, value))
    return [] if value is None else [str(value)]
