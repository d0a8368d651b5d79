"""Throughput with many workers, and how a run and its report grow with the number of tasks.

The real command runs against a scripted server on loopback, so this says nothing of accuracy.
Each task is one reply, whose code runs in the sandbox. Run: python -m benchmarks.runs
"""

import json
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


class Reply(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(self.server.delay)
        message = {"content": f"{THOUGHT}\n```python\nfinal_answer(6 * 7)\n```"}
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


def measure(*arguments: object) -> Measure:
    """The whole command's time, start-up included, its processor time and its peak memory."""
    started, used, peak = time.perf_counter(), _processor_seconds(), 0
    command = [sys.executable, "-m", "cli", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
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


def evaluate(folder: Path, model: Model, tasks: int, workers: int) -> Measure:
    """Half of the answers are wrong, so that the report has causes to find."""
    rows = (
        {"id": n, "question": f"What is in box {n}?", "answer": 42 + n % 2, "level": 1 + n % 3}
        for n in range(tasks)
    )
    file = folder.with_suffix(".jsonl")
    file.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    server = ["--model", "scripted", "--base-url", f"http://127.0.0.1:{model.server_port}"]
    return measure("eval", file, "--out", folder, "--workers", workers, *server)


def main() -> None:
    model = Model(("127.0.0.1", 0), Reply)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as temporary:
        print("165 tasks, with a model that takes 1 s a reply")
        model.delay = 1
        one, many = (evaluate(Path(temporary, f"w{n}"), model, 165, n).seconds for n in (1, 16))
        print(f"1 worker {one:.1f} s, 16 workers {many:.1f} s: {one / many:.1f}x")

        print("\nA model that answers at once, and 4 workers: clock, processor and memory")
        print(f"{'tasks':>6}{'eval':>26}{'report':>26}{'report --html':>26}")
        model.delay = 0
        used = {}
        for tasks in (1, 165, 550, 1650):
            run = Path(temporary, f"t{tasks}")
            evaluated = evaluate(run, model, tasks, 4)
            used[tasks] = evaluated.processor_seconds
            print(
                f"{tasks:>6}{evaluated}{measure('report', run)}{measure('report', run, '--html')}"
            )
        print(f"Processor time per task, without start-up: {(used[1650] - used[1]) / 1.649:.0f} ms")


if __name__ == "__main__":
    main()
