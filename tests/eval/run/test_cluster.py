"""A real Dask cluster of two worker processes on loopback."""

import json
import os
import threading
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from eval.store.run_folder import read_run
from tests.helpers import ROOT, cli, code, eventually, final, start

pytestmark = pytest.mark.slow
TASKS = 6


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """Its workers start in another folder, so a path of the driver's means nothing to them."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "node").mkdir()
    monkeypatch.chdir(tmp_path / "node")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        monkeypatch.chdir(tmp_path)
        yield started


@pytest.fixture
def command(cluster, provider):
    rows = [
        {"id": n, "question": "What is it?", "answer": n, "file": f"{n}.txt"} for n in range(TASKS)
    ]
    for row in rows:
        Path(row["file"]).write_text(str(row["answer"]), encoding="utf-8")
    Path("tasks.json").write_text(json.dumps(rows), encoding="utf-8")
    Path("mine.yaml").write_text("system: The driver's own prompt.", encoding="utf-8")
    Path("settings.yaml").write_text("prompt: mine.yaml\nanswer_checks: false", encoding="utf-8")
    flags = ["--config", "settings.yaml", "--scheduler", cluster.scheduler_address]
    return ["eval", "tasks.json", "--out", "run", "--json", *flags, *provider.flags]


def test_a_run_outlives_a_killed_worker(cluster, provider, command):
    killed = threading.Event()
    read_it = final("open(__import__('glob').glob('*.txt')[0]).read()")
    provider.script(read_it, read_it, lambda request: killed.wait(60) and read_it)
    with Client(cluster) as client, start(*command) as driver:
        eventually(lambda: len(provider.requests) == 4)  # Both workers are in the middle of a task.
        psutil.Process(min(client.run(os.getpid).values())).kill()
        killed.set()
        output, said = driver.communicate(timeout=120)
    assert (driver.returncode, json.loads(output)["correct"]) == (0, TASKS), said
    assert len(read_run(Path("run")).attempts) == TASKS
    assert len(provider.requests) == TASKS + 1
    logs = [read_run(Path("run")).calls(str(number)) for number in range(TASKS)]
    sent = [request["messages"] for request in provider.requests]
    assert [call["messages"] in sent for log in logs for call in log.as_sent()] == [True] * TASKS
    prompts = {request["messages"][0]["content"] for request in provider.requests}
    assert (prompts, list(Path("node").iterdir())) == ({"The driver's own prompt."}, [])


def test_a_budget_pauses_within_a_task_and_no_step_is_paid_twice(provider, command):
    provider.script(code("n = 3"), code("n -= 3"), final("n"))
    paused = cli(*command, "--limit", 1, "--token-budget", 24)
    assert (json.loads(paused.stdout)["pending"], len(provider.requests)) == (1, 2), paused.stderr
    report = json.loads(cli(*command, "--limit", 1).stdout)
    assert (report["correct"], report["input_tokens"], report["audit"]) == (1, 30, {})
    assert (len(provider.requests), report["flags"]) == (3, {})


def test_a_worker_stops_paying_when_the_driver_is_gone(cluster, provider, command):
    gone = threading.Event()
    provider.script(code("n = 1"), lambda request: gone.wait(60) and code("n = 2"))
    with Client(cluster) as client, start(*command, "--limit", 1) as driver:
        eventually(lambda: len(provider.requests) == 2)
        client.run(exec, "import eval.run.remote_record as r; r.ANSWER_SECONDS = 1", {})
        driver.kill()
        driver.wait()
        gone.set()
        is_busy = lambda dask_worker: dask_worker.state.executing_count  # noqa: E731
        eventually(lambda: not any(client.run(is_busy).values()))
    assert (len(provider.requests), read_run(Path("run")).attempts[0].input_tokens) == (2, 10)


def test_losing_the_scheduler_pauses_the_run(cluster, provider, command):
    provider.script(final(0), lambda request: provider.closing.wait())
    with start(*command, "--workers", 1) as driver:
        eventually(lambda: len(provider.requests) == 2)
        cluster.close()
        output, said = driver.communicate(timeout=120)
    assert (driver.returncode, json.loads(output)["pending"]) == (1, TASKS - 1)
    assert "scheduler was lost" in said
    assert "Traceback" not in said


def test_a_bad_address_is_named(provider):
    done = cli("eval", "--scheduler", "ftp://127.0.0.1:1", *provider.flags)
    assert (done.returncode, "tcp://HOST:8786" in done.stderr) == (2, True)


def test_someone_elses_agent_runs_on_the_workers(command):
    Path("mine.py").write_text("def f(question, file): return open(file).read()", encoding="utf-8")
    done = cli(*command, "--agent", f"{Path('mine.py').resolve()}:f")
    assert (done.returncode, json.loads(done.stdout)["correct"]) == (0, TASKS), done.stderr
