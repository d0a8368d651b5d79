"""Throughput with many workers, and how a run and its report grow with the number of tasks.

The real command runs against a scripted server on loopback, so this says nothing of accuracy.
Each task is one reply, whose code runs in the sandbox. Run: python -m benchmarks.runs
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import psutil

THOUGHT = "I will work this out in code. " * 20


class Model(ThreadingHTTPServer):
    request_queue_size = 64
    delay = 0.0
    steps = 1
    first_request = math.inf

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Reply)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Reply(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        self.server.first_request = min(self.server.first_request, time.perf_counter())
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        time.sleep(self.server.delay)
        step = 1 + sum(message["role"] == "assistant" for message in messages)
        code = f"print(*range({step}, 300))" if step < self.server.steps else "final_answer(6 * 7)"
        message = {"content": f"{THOUGHT}\n```python\n{code}\n```"}
        usage = {"prompt_tokens": 1500, "completion_tokens": 150}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}], "usage": usage}).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


class Measure(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:8.1f} s {self.processor_seconds:5.1f} s {self.megabytes:4.0f} MB"


def measure(*arguments: object, checkout: Path | None = None) -> Measure:
    """The time, the processor time and the peak memory of a whole Python, start-up included."""
    started, used, peak = time.perf_counter(), _processor_seconds(), 0
    command = [sys.executable, *map(str, arguments)]
    process = psutil.Popen(
        command, cwd=checkout, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed.")
    return Measure(time.perf_counter() - started, _processor_seconds() - used, peak / 1e6)


def _processor_seconds() -> float:
    """Of the commands that have ended. Windows does not count it."""
    times = os.times()
    return times.children_user + times.children_system


def evaluate(
    folder: Path,
    model: Model,
    tasks: int,
    workers: int,
    file: str = "",
    checkout: Path | None = None,
) -> Measure:
    """Half of the answers are wrong, so that the report has causes to find."""
    rows = (
        {"id": n, "question": f"What is in box {n}?", "answer": 42 + n % 2, "level": 1 + n % 3}
        | {"file_name": file}
        for n in range(tasks)
    )
    listing = folder.with_suffix(".jsonl")
    listing.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    flags = ["--out", folder, "--workers", workers, "--model", "scripted", "--base-url", model.url]
    return measure("-m", "cli", "eval", listing, *flags, checkout=checkout)


def main() -> None:
    model = Model()
    with tempfile.TemporaryDirectory() as temporary:
        print("165 tasks, with a model that takes 1 s a reply")
        model.delay = 1
        one, many = (evaluate(Path(temporary, f"w{n}"), model, 165, n).seconds for n in (1, 16))
        print(f"1 worker {one:.1f} s, 16 workers {many:.1f} s: {one / many:.1f}x")

        print("\nA model that answers at once, and 4 workers: clock, processor and memory")
        print(f"{'tasks':>6}{'eval':>26}{'report':>26}{'report --html':>26}")
        model.delay = 0
        for tasks in (1, 165, 550, 1650):
            run = Path(temporary, f"t{tasks}")
            evaluated = evaluate(run, model, tasks, 4)
            report = ["-m", "cli", "report", str(run)]
            print(f"{tasks:>6}{evaluated}{measure(*report)}{measure(*report, '--html')}")


if __name__ == "__main__":
    main()
