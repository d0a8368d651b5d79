"""Our own time for a task when the model is instant, and for `--help`, against Python's start.

Run: python -m benchmarks.overhead
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from smolagents import ChatMessage, MessageRole, Model

from agent import AgentConfig, GaiaAgent
from eval import load_tasks

REPEATS = 15


class Instant(Model):  # type: ignore[misc]
    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        return ChatMessage(MessageRole.ASSISTANT, "```python\nfinal_answer(6 * 7)\n```")


def median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def python(*args: str) -> Callable[[], object]:
    return partial(subprocess.run, [sys.executable, *args], check=True, capture_output=True)


def main() -> None:
    agent = GaiaAgent(AgentConfig(), model=Instant(model_id="instant"))
    files = {task.file.suffix: task.file for task in load_tasks("sample") if task.file}
    works: dict[str, Callable[[], object]] = {
        "a bare Python start": python("-c", "pass"),
        "gaia-agent --help": python("-m", "cli", "--help"),
        "a task": partial(agent, "How many?"),
        "a task with a text file": partial(agent, "How many?", file=files[".txt"]),
        "a task with a table in pandas": partial(agent, "How many?", file=files[".csv"]),
    }
    for name, work in works.items():
        print(f"{name:<32}{median_seconds(work):.3f} s")


if __name__ == "__main__":
    main()
