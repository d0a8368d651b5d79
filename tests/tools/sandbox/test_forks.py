"""A forked sandbox is like a newly started one, and has nothing of the ones before it."""

import os
import signal
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from agent import GaiaAgent
from tests.helpers import Scripted, code, eventually, final, is_alive, skip_outside_ci
from tools.sandbox.confine import sandbox_level
from tools.sandbox.executor import CodeError
from tools.sandbox.forks import close_servers
from tools.sandbox.worker import Worker

DRAWS = "[random.random(), np.random.rand(), np.random.default_rng().random()]"
OPEN_FILES = "[n for n in range(256) if os.path.exists(f'/proc/self/fd/{n}')]"
STATE = f"""final_answer([
    {DRAWS}, pd.Series(range(99)).sample(3).tolist(), list({{'a', 'b', 'c'}}), {OPEN_FILES},
    sorted(os.environ), tempfile.gettempdir() == os.getcwd(), os.getsid(0) == os.getpid(),
    signal.getsignal(signal.SIGCHLD), signal.set_wakeup_fd(-1), sys.argv, sys.path[:-1],
    [line for line in open('/proc/self/status') if line.startswith(('Cap', 'NoNew', 'Seccomp'))],
    [resource.getrlimit(limit) for limit in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE)],
])"""


@pytest.fixture
def table_sandbox(sandbox):
    if sandbox_level() != "full":
        skip_outside_ci("Only the level `full` forks.")

    def make(seed=None):
        run = sandbox()
        run.setup, run.seed = "import pandas as pd", seed or run.seed
        run("import os, random, resource, signal, sys, tempfile, numpy as np")
        return run

    return make


def value(run, expression):
    return run(f"final_answer({expression})").output


def test_a_fork_is_like_a_new_process(table_sandbox, monkeypatch):
    def refuse(*args):
        raise ChildProcessError

    earlier, forked = table_sandbox(), table_sandbox("seed")
    monkeypatch.setattr("tools.sandbox.connection.Fork", refuse)
    new = table_sandbox("seed")
    assert value(earlier, "os.getppid()") == value(forked, "os.getppid()") != os.getpid()
    assert value(new, "os.getppid()") == os.getpid()
    assert forked(STATE).output == new(STATE).output


def test_forks_share_nothing(table_sandbox):
    first = table_sandbox()
    first("pd.left = os.environ['LEFT'] = 'behind'; open('own', 'w').close()")
    second = table_sandbox()
    assert value(second, "[hasattr(pd, 'left'), 'LEFT' in os.environ]") == [False, False]
    assert not set(value(first, DRAWS)) & set(value(second, DRAWS))
    pid, own = value(first, "[os.getpid(), os.path.abspath('own')]")
    for source in (f"open({own!r})", f"os.kill({pid}, 0)", f"open('/proc/{pid}/mem')"):
        with pytest.raises(CodeError, match="PermissionError"):
            second(source)


def test_the_threads_of_libraries_are_confined(table_sandbox, tmp_path):
    (tmp_path / "outside.csv").write_text("a\n1\n", encoding="utf-8")
    run = table_sandbox()
    run("import pyarrow.dataset; np.ones((600, 600)) @ np.ones((600, 600))")
    with pytest.raises(CodeError, match="Permission denied"):
        run(f"pyarrow.dataset.dataset({str(tmp_path / 'outside.csv')!r}, format='csv').to_table()")
    for thread in psutil.Process(value(run, "os.getpid()")).threads():
        assert "NoNewPrivs:\t1" in Path(f"/proc/{thread.id}/status").read_text(encoding="utf-8")


def test_a_server_that_was_killed_is_replaced(table_sandbox):
    run = table_sandbox()
    pid, server = value(run, "[os.getpid(), os.getppid()]")
    os.kill(server, signal.SIGKILL)
    with pytest.raises(CodeError, match="variables and imports are gone"):
        run("while True: pass")
    eventually(lambda: not is_alive(pid))
    assert value(run, "__import__('os').getppid()") not in (server, os.getpid())


def test_tasks_with_tables_use_the_same_servers(table_sandbox, tmp_path):
    def servers_after_a_task(rows):
        (tmp_path / "jars.csv").write_text("jars\n" + "2\n" * rows, encoding="utf-8")
        model = Scripted(code("print(len(df))"), final("df.jars.sum()"))
        assert GaiaAgent(model=model)("How many jars?", file="jars.csv") == str(2 * rows)
        return {child for child in psutil.Process().children() if "-P" in child.cmdline()}

    close_servers()
    servers_after_a_task(2)
    assert servers_after_a_task(3) == servers_after_a_task(4) != set()


def test_a_stop_does_not_wait_for_a_slow_server(table_sandbox, tmp_path):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Worker(tmp_path, stop, preload="import time; time.sleep(999)")._connect()
    close_servers()


@pytest.mark.parametrize("preload", ["import no_such_package", "import os; os._exit(1)"])
def test_a_preload_that_fails_costs_no_call(table_sandbox, tmp_path, preload):
    with closing(Worker(tmp_path, lambda: None, preload=preload)) as worker:
        assert worker.call(max, 1, 2) == 2
