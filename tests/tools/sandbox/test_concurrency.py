"""Threads and processes in generated code."""

import random
import sys
import threading
import time

import pytest

from tools.base.record import Record
from tools.base.workspace import Workspace
from tools.sandbox.executor import CodeError
from tools.sandbox.replay import ReplayingExecutor

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks by default.")
IMPORTS = """
import multiprocessing, os, signal, sys, threading, time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing.pool import Pool, ThreadPool
def square(n): return n * n
"""


@pytest.fixture
def run(sandbox):
    run = sandbox(timeout=20, echo=lambda value, wait=0: time.sleep(wait) or value)
    run(IMPORTS)
    return run


@pytest.mark.parametrize("pool", ["Pool", "ThreadPool", "ProcessPoolExecutor"])
def test_pools_work(run, pool):
    source = f"with {pool}(3) as pool: final_answer(sum(pool.map(square, range(1000))))"
    assert run(source).output == 332_833_500


def test_a_pool_works_in_a_program(run):
    program = "import multiprocessing as m\nwith m.Pool() as p: print(p.map(abs, [-1, -2]))"
    assert run(f"open('p.py', 'w').write({program!r})\nrun_python('p.py')").logs == "[1, 2]\n"


def test_a_lock_is_shared_by_processes(run):
    run("lock = multiprocessing.Lock()\nchild = multiprocessing.Process(target=lock.acquire)")
    assert run("child.start(); child.join(); lock.acquire(False)").logs == "False\n"


@pytest.mark.parametrize("source", ["Manager()", "Value('i')", "get_context('spawn').Pool()"])
def test_what_cannot_work_names_what_does(run, source):
    with pytest.raises(CodeError, match="Use ThreadPoolExecutor or ProcessPoolExecutor"):
        run(f"multiprocessing.{source}")


@pytest.mark.parametrize("pool", ["Pool", "ProcessPoolExecutor"])
def test_a_tool_call_from_a_process_gets_a_clear_error(run, pool):
    with pytest.raises(CodeError, match="echo cannot be called from another process"):
        run(f"with {pool}(2) as pool: list(pool.map(echo, range(9)))")
    assert run("echo(5)").logs == "5\n"


@pytest.mark.parametrize(("last", "status"), [("pass", 0), ("sys.exit(3)", 3), ("echo(1)", 1)])
def test_a_fork_ends_with_the_code(run, last, status):
    source = f"if os.fork(): final_answer(os.waitstatus_to_exitcode(os.wait()[1]))\n{last}"
    assert run(source).output == status
    assert run("echo(5)").logs == "5\n"


def test_threads_that_outlive_their_step_get_their_own_replies(run):
    run("pool = ThreadPoolExecutor(4)\nlater = [pool.submit(echo, n, 0.01) for n in range(40)]")
    time.sleep(0.2)
    assert run("echo('mine')").logs == "mine\n"
    assert run("final_answer([each.result() for each in later])").output == list(range(40))


def test_a_call_that_an_alarm_interrupts_leaves_no_reply_behind(run):
    run("signal.signal(signal.SIGALRM, lambda *_: 1 / 0)")
    source = "signal.setitimer(signal.ITIMER_REAL, 0.2)\ntry: echo('slow', 0.6)\n"
    assert run(source + "except ZeroDivisionError: print(echo('next'))").logs == "next\n"


def thread_safe(function):
    function.is_thread_safe = True
    return function


def test_threads_calls_are_under_way_at_the_same_time(sandbox):
    everyone = threading.Barrier(8)
    run = sandbox(meet=thread_safe(lambda n: [everyone.wait(20), n][1]))
    assert run(f"{IMPORTS}final_answer(ThreadPoolExecutor(8).map(meet, range(8)))").output == [
        *range(8)
    ]


def test_more_threads_than_are_served_at_once_all_get_their_replies(sandbox):
    run = sandbox(echo=thread_safe(lambda n: time.sleep(0.02) or "x" * n * 1000))
    source = "final_answer([len(text) for text in ThreadPoolExecutor(40).map(echo, range(120))])"
    assert run(IMPORTS + source).output == [n * 1000 for n in range(120)]


def test_other_tools_run_one_at_a_time_in_the_steps_own_thread(sandbox):
    threads = set()
    run = sandbox(own=lambda n: threads.add(threading.current_thread()))
    run(f"{IMPORTS}list(ThreadPoolExecutor(8).map(own, range(16)))")
    assert threads == {threading.current_thread()}


def test_time_in_threads_tools_is_not_the_codes_but_the_rest_is(sandbox):
    run = sandbox(timeout=1, wait=thread_safe(lambda seconds: time.sleep(seconds)))
    source = "list(ThreadPoolExecutor(8).map(wait, [1.2] * 8)); print('waited')\nwhile True: pass"
    with pytest.raises(CodeError, match="time limit") as raised:
        run(IMPORTS + source)
    assert raised.value.printed == "waited\n"


def test_a_fatal_error_in_one_threads_call_ends_the_step(sandbox):
    run = sandbox(divide=thread_safe(lambda n: 1 / n), fatal=(ZeroDivisionError,))
    with pytest.raises(ZeroDivisionError):
        run(f"{IMPORTS}list(ThreadPoolExecutor(4).map(divide, range(4)))")
    assert run("divide(2)").logs == "0.5\n"


def test_forks_and_programs_get_random_numbers_of_their_own(run):
    run("import random, numpy as np")
    run("def draw(_): return random.random(), np.random.default_rng().random()")
    drawn = run(
        "final_answer(Pool(4, maxtasksperchild=1).map(draw, range(4), 1) + [draw(0)])"
    ).output
    assert len({number for pair in drawn for number in pair}) == 10
    run("open('p.py', 'w').write('import random; print(random.random())')")
    assert run("run_python('p.py') == run_python('p.py')").logs == "False\n"


@pytest.mark.parametrize(
    "source",
    [
        "order = [j.result() for j in as_completed(map(partial(pool.submit, work), range(24)))]",
        "order = []; list(pool.map(lambda n: order.append(work(n)), range(24)))",
    ],
)
def test_a_replay_keeps_the_order_in_which_threads_finished(source):
    chance, entries = random.Random(0), []
    fetch = thread_safe(lambda n: time.sleep(chance.choice([0, 0.02, 0.02, 0.05])) or n)
    step = f"""{IMPORTS}
from concurrent.futures import as_completed
from functools import partial
def work(n): return [fetch(n), open('log', 'a').write('x')][0]
pool = ThreadPoolExecutor(6)
{source}"""

    def order_after(steps):
        record, workspace = Record(list(entries)), Workspace()
        record.is_kept, record.save = True, entries.append
        run = ReplayingExecutor(record, "attempt 1", workspace, timeout=60, check=lambda: None)
        run.send_tools({"fetch": fetch})
        printed = [run(code).logs for code in steps]
        run.cleanup(), workspace.close()
        return printed

    show = "print(order, len(open('log').read()))"
    first = order_after([step, show])
    assert order_after([step, show, show]) == [*first, first[1]]
    assert first[1].endswith("] 24\n")
