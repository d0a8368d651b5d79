"""Where tasks are solved. eval/run/cluster.py has the pool that is a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol
from weakref import WeakSet

from eval.store.result import Result
from eval.tasks.task import Task

Solve = Callable[[Task], Result]


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many tasks the pool runs at a time."""

    def submit(self, solve: Solve, task: Task) -> Future[Result]: ...


class Threads:
    """Threads of this process, which end when the pool is closed or dropped."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = ThreadPoolExecutor(size)
        self._futures: WeakSet[Future[Result]] = WeakSet()

    def submit(self, solve: Solve, task: Task) -> Future[Result]:
        future = self._executor.submit(solve, task)
        self._futures.add(future)
        return future

    def close(self) -> None:
        """Shut the pool down, without waiting for a task that the runner gave up on."""
        self._executor.shutdown(wait=all(future.done() for future in self._futures))
