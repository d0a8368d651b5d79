"""A Dask cluster as the runner's pool. Its workers share no disk with the driver."""

import logging
import pickle
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from eval.run.pools import Solve, Threads
from eval.run.remote_record import RecordKeeper, RemoteRecord
from eval.store.result import PAUSED, Result
from eval.tasks.task import Task
from tools.base.errors import GaiaError, InputError, install_extra
from tools.base.record import Record
from tools.base.temporary import TemporaryFolder
from tools.sandbox.confine import sandbox_level

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 10
MAX_TASKS = 1024
_NEEDS = "Each worker needs the same release of gaia-agent as this computer."


@contextmanager
def connect(address: str, size: int | None) -> Iterator["Cluster"]:
    """Connect to Dask. `size` is how many tasks run at a time (default: one for each thread)."""
    try:
        import distributed
    except ImportError as error:
        advice = install_extra("dask", "distributed")
        raise InputError(f"--scheduler needs Dask. {advice}") from error
    # These loggers would repeat the errors raised below.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(  # type: ignore[no-untyped-call]
            address, timeout=CONNECT_SECONDS, set_as_default=False
        )
    except (ValueError, TypeError) as error:
        raise InputError(f"{address} is not an address such as tcp://HOST:8786: {error}") from error
    except OSError as error:
        raise GaiaError(f"No Dask scheduler answers at {address}. Is it running?") from error
    with client:
        yield Cluster(client, size)


class Cluster:
    """A pool that sends tasks to Dask. If a worker dies, Dask gives its tasks to another."""

    def __init__(self, client: Any, size: int | None) -> None:
        self._client = client
        self._waiters = Threads(size or MAX_TASKS)
        self._fixed_size = size
        self.size = 1
        if not self._count_threads():
            logger.warning("The cluster has no worker. Tasks will wait until one joins.")

    def submit(self, solve: Solve, task: Task) -> Future[Result]:
        return self._waiters.submit(partial(self._solve, solve), task)

    def _solve(self, solve: Solve, task: Task) -> Result:
        from distributed import KilledWorker

        try:
            attachment = (task.file.name, task.file.read_bytes()) if task.file else None
        except OSError as error:
            return Result.failure(task.task_id, f"Cannot read {task.file}: {error.strerror}.")
        try:
            # Send the solver as bytes, so that only a worker builds it, and never the scheduler.
            parcel = pickle.dumps(solve), replace(task, file=None, record=None), attachment
            return self._call(task.record or Record(), *parcel)
        except KilledWorker:
            return Result.failure(task.task_id, "Every worker that took this task died.")
        except GaiaError as error:
            reason = f"On a worker: {error}"
        except Exception as error:
            reason = f"A worker could not start a task ({type(error).__name__}: {error}). {_NEEDS}"
            if self._client.status != "running" or isinstance(error, CancelledError):
                reason = "The Dask scheduler was lost."
        return Result.failure(task.task_id, reason, PAUSED)

    def _call(self, record: Record, *parcel: object) -> Result:
        self._count_threads()  # Workers may have joined or left the cluster.
        keeper = RecordKeeper(self._client, record)
        remote = self._client.submit(_on_worker, keeper.name, sandbox_level(), *parcel, pure=False)
        try:
            keeper.serve_until(remote)
            result: Result = remote.result()
        finally:
            # Otherwise Dask would solve the task again if the worker that holds the result died.
            remote.release()
        return result

    def _count_threads(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        self.size = self._fixed_size or min(threads, MAX_TASKS) or 1
        return threads


_solvers: dict[bytes, Solve] = {}
_building = threading.Lock()


def _on_worker(
    keeper: str, level: str, solver: bytes, task: Task, attachment: tuple[str, bytes] | None
) -> Result:
    with _building:  # Build each solver only once, since that may download a model.
        if solver not in _solvers:
            _solvers[solver] = pickle.loads(solver)
    with TemporaryFolder() as folder:
        if attachment:
            name, content = attachment
            task = replace(task, file=Path(folder, name))
            Path(folder, name).write_bytes(content)
        with closing(RemoteRecord(keeper)) as record:
            result = _solvers[solver](replace(task, record=record))
    result.set_usage(result - record.usage)  # The driver's record has counted the rest.
    if sandbox_level() != level:  # run.json has the driver's level.
        result.flags.append(f"worker_sandbox_{sandbox_level()}")
    return result
