"""What generated code cannot do. Each target is the test's own file, process or server."""

import os
import sys
import time
from functools import cache

import pytest

from agent import GaiaAgent
from tests.helpers import ROOT, Scripted, code, final, skip_outside_ci
from tools import InputError
from tools.base.text import read_text
from tools.base.workspace import Workspace
from tools.sandbox import confine
from tools.sandbox.executor import CodeError, SandboxExecutor
from tools.sandbox.worker import Worker


@pytest.fixture
def workspace():
    if confine.sandbox_level() != "full":
        skip_outside_ci("This system has no Landlock or no libseccomp.")
    workspace = Workspace()
    yield workspace
    workspace.close()


@pytest.fixture
def secret(tmp_path):
    (tmp_path / ".env").write_text("HF_TOKEN=hf_secret", encoding="utf-8")
    return tmp_path / ".env"


@pytest.fixture
def run(workspace, secret, provider):
    executor = SandboxExecutor(workspace, 60, lambda: None)
    executor.send_variables(
        {"secret": str(secret), "checkout": str(ROOT), "port": provider.server_port}
    )
    executor.send_variables({"agent": os.getpid()})  # The sandbox's parent is the fork server.
    executor("import os, resource, shutil, socket, subprocess, sys")
    yield executor
    executor.cleanup()


@pytest.mark.parametrize(
    "source",
    [
        "open(secret)",
        "open(secret, 'a')",
        "open(secret + '2', 'w')",
        "os.listdir(os.path.dirname(secret))",
        "os.truncate(secret, 0)",
        "os.remove(secret)",
        "os.rename(secret, 'mine')",
        "os.link(secret, 'mine')",
        "os.symlink(secret, 'mine'); open('mine')",
        "subprocess.run(['cat', secret], check=True)",
        "open(checkout + '/pyproject.toml')",
        "open(checkout + '/eval/sample/2023/validation/metadata.jsonl')",
        "open(os.__file__, 'a')",
        "socket.create_connection(('127.0.0.1', port))",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "os.kill(os.getppid(), 0)",
        "open(f'/proc/{os.getppid()}/environ')",
        "open(f'/proc/{os.getppid()}/cmdline')",
        "resource.prlimit(os.getppid(), resource.RLIMIT_CORE)",
        "os.kill(agent, 0)",
        "open(f'/proc/{agent}/environ')",
        "open(f'/proc/{agent}/cmdline')",
        "resource.prlimit(agent, resource.RLIMIT_CORE)",
        "open(f'/proc/{os.getppid()}/mem', 'r+b')",
        "os.listdir(f'/proc/{os.getppid()}/fd')",
        "subprocess.run(['true'], start_new_session=True)",
        "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))",
    ],
)
def test_it_is_refused(run, secret, source):
    with pytest.raises(CodeError, match=r"PermissionError|cross-device|CalledProcess|not allowed"):
        run(source)
    assert secret.read_text(encoding="utf-8") == "HF_TOKEN=hf_secret"


def test_an_outside_files_mode_and_time_stay(run, secret):
    before = secret.stat()
    run("os.chmod(secret, 0o777); os.utime(secret, (0, 0))")
    assert secret.stat() == before


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("bytearray(5 * 2**30)", "MemoryError"),
        ("open('big', 'wb').truncate(2 * 2**30)", "File too large"),
        ("kids = [subprocess.Popen(['sleep', '60']) for _ in range(80)]", "over 64 processes"),
        ("for _ in range(80): os.system('sleep 60 &')", "over 64 processes"),
    ],
)
def test_the_caps(run, source, words):
    with pytest.raises(CodeError, match=words):
        run(source)
    assert run("1 + 1").logs == "2\n"


def test_ordinary_work_still_works(run):
    result = run("""
import asyncio, sqlite3, tempfile, zoneinfo
import numpy as np, pandas as pd
from PIL import Image
from matplotlib import pyplot
pyplot.plot([1, 2]); pyplot.savefig("plot.png")
pd.DataFrame({"n": [1, 2]}).to_excel("a.xlsx")
os.mkdir("sub"); shutil.copy2("a.xlsx", "b.xlsx"); os.rename("b.xlsx", "sub/b.xlsx")
Image.new("RGB", (2, 2)).save(tempfile.mktemp(".png"))
sqlite3.connect("a.db").execute("create table t (n)")
asyncio.run(asyncio.sleep(0)); zoneinfo.ZoneInfo("Asia/Tokyo")
child = subprocess.Popen([sys.executable, "-c", "import numpy"]); assert child.wait() == 0
final_answer(pd.read_excel("sub/b.xlsx").n.sum() + np.linalg.det(np.eye(2)))
""")
    assert result.output == 4
    assert "Warning" not in result.logs


@pytest.mark.parametrize(
    "source",
    [
        "read_file(secret)",
        "read_file('../' * 9 + secret)",
        "import os; os.symlink(secret, 'a.txt'); read_file('a.txt')",
    ],
)
def test_the_tools_keep_to_the_same_boundary(secret, source):
    answer = GaiaAgent(model=Scripted(code(source), final("1 + 1"))).answer(
        "?", {"secret": str(secret)}
    )
    assert "outside the working folder" in answer.steps[0].error


def test_a_link_that_is_swapped_after_the_check_leads_nowhere(workspace, secret):
    (workspace.root / "a.txt").symlink_to(secret)
    worker = Worker(workspace.root, lambda: None)
    with pytest.raises(InputError, match="Permission denied"):
        worker.call(read_text, workspace.root / "a.txt")
    worker.close()


def test_a_parser_that_hangs_or_crashes_costs_one_call(workspace):
    worker = Worker(workspace.root, lambda: None)
    with pytest.raises(InputError, match="stopped after 1 seconds"):
        worker.call(time.sleep, 999, timeout=1)
    with pytest.raises(InputError, match="reader failed"):
        worker.call(os.abort)
    assert worker.call(max, 1, 2) == 2
    worker.close()


def test_a_weaker_level_is_found_and_said_once(workspace, monkeypatch, caplog):
    def unconfined(script, *args, **options):
        return [sys.executable, "-P", str(script)]

    monkeypatch.setattr(confine, "_command", unconfined)
    monkeypatch.setattr(confine, "_probe", cache(confine._probe.__wrapped__))
    assert [confine.sandbox_level(), confine.sandbox_level()] == ["process", "process"]
    assert caplog.text.count("read and write your files") == 1


def test_a_path_stays_text_in_the_macos_profile():
    assert '(subpath "/a\\") (allow default")' in confine.seatbelt_profile(
        [], ['/a") (allow default']
    )
