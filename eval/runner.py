"""Run tasks in parallel. Only this thread writes the run."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace

from eval.result import PAUSED, Result
from eval.run_folder import RunWriter
from eval.tasks import Task

GRACE_SECONDS = 2


def run_tasks(
    tasks: Sequence[Task],
    solve: Callable[[Task], Result],
    writer: RunWriter,
    *,
    workers: int,
    cancel: threading.Event,
    on_result: Callable[[Result], object],
) -> str | None:
    """Solve the tasks that are not finished, and return why the run paused, if it did.

    After a pause or `cancel` no task starts, and those under way are still recorded.
    """
    waiting = [task for task in reversed(tasks) if task.task_id not in writer.finished]
    running: set[Future[Result]] = set()
    paused = None
    pool = ThreadPoolExecutor(workers)
    give_up_at = math.inf
    try:
        while time.monotonic() < give_up_at:
            while waiting and len(running) < workers and not (paused or cancel.is_set()):
                running.add(pool.submit(solve, replace(waiting.pop(), reference=None)))
            if not running:
                break
            if cancel.is_set():  # A download or someone's own tool does not look at it.
                give_up_at = min(give_up_at, time.monotonic() + GRACE_SECONDS)
            # With a timeout, because on Windows Ctrl-C cannot interrupt an endless wait.
            done, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            for result in (future.result() for future in done):
                if result.stopped_by == PAUSED:
                    paused = result.error
                if not result.interrupted or result.steps:  # Paid-for steps are kept.
                    writer.append(result)
                    on_result(result)
    except BaseException:
        cancel.set()  # Nobody would record the answers that are under way.
        raise
    finally:
        pool.shutdown(wait=not running)
    return paused
