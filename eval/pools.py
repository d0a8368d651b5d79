"""Where tasks are solved. eval/cluster.py has the pool that is a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from eval.result import Result
from eval.tasks import Task

Solve = Callable[[Task], Result]


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many tasks it takes at a time."""

    def submit(self, solve: Solve, task: Task) -> Future[Result]: ...


class Threads:
    """Threads of this process, which end when the pool is dropped."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = ThreadPoolExecutor(size)

    def submit(self, solve: Solve, task: Task) -> Future[Result]:
        return self._executor.submit(solve, task)
