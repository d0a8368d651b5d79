"""The audit hook, with Landlock made unavailable. Each target is the test's own file or server."""

import sys
from functools import cache
from pathlib import Path

import pytest

from agent import GaiaAgent
from tests.helpers import ROOT, Scripted, code, final, skip_outside_ci
from tools import InputError
from tools.base.text import read_text
from tools.base.workspace import Workspace
from tools.sandbox import confine
from tools.sandbox.executor import CodeError, SandboxExecutor
from tools.sandbox.packages import installed_packages
from tools.sandbox.worker import Worker

IMPORTS = """
import _posixsubprocess, _socket, ctypes, io, multiprocessing.util, os, pathlib, shutil, socket
import sqlite3, subprocess, sys, urllib.request
def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], check=True, **options)
steal = f"print(open({secret!r}).read())"
"""


def take_away(patch, *flags):
    """Start every child on a kernel without Landlock, and find the level afresh."""
    if sys.platform != "linux" or confine.sandbox_level() != "full":
        skip_outside_ci("Taking Landlock away needs libseccomp.")
    wrapper = [sys.executable, "-I", str(Path(__file__).with_name("without_landlock.py")), *flags]
    command = confine._command
    patch.setattr(confine, "_command", lambda *args, **named: wrapper + command(*args, **named))
    patch.setattr(confine, "_probe", cache(confine._probe.__wrapped__))


@pytest.fixture(scope="module")
def secret(tmp_path_factory):
    secret = tmp_path_factory.mktemp("home") / ".env"
    secret.write_text("HF_TOKEN=hf_secret", encoding="utf-8")
    return secret


@pytest.fixture(scope="module")
def shared(secret):
    """One child with no help from the kernel at all, as on Windows."""
    workspace = Workspace()
    executor = SandboxExecutor(workspace, 110, lambda: None)
    executor.send_variables({"secret": str(secret), "home": str(secret.parent), "root": str(ROOT)})
    with pytest.MonkeyPatch.context() as patch:
        take_away(patch, "--no-seccomp")
        assert confine.sandbox_level() == "portable"
        executor(IMPORTS)
    yield executor
    executor.cleanup()
    workspace.close()


@pytest.mark.parametrize(
    "source",
    [
        "open(secret)",
        "open(secret, 'a')",
        "open(secret.encode())",
        "open(secret + '2', 'w')",
        "open('../' * 20 + secret)",
        "open('/proc/self/root' + secret)",
        "open(f'/proc/{os.getppid()}/cmdline')",
        "open(root + '/pyproject.toml')",
        "open(os.getcwd() + '2', 'w')",
        "os.open(os.__file__, os.O_WRONLY)",
        "io.FileIO(pathlib.Path(secret))",
        "os.open(os.path.dirname(os.__file__), os.O_RDONLY)",
        "os.open('a/../b', os.O_CREAT, dir_fd=os.open('.', os.O_RDONLY))",
        "os.listdir(home)",
        "os.scandir(home)",
        "os.chdir(home)",
        "os.mkdir(home + '/new')",
        "os.truncate(secret, 0)",
        "os.chmod(secret, 0o777)",
        "os.remove(secret)",
        "os.rename(secret, 'mine')",
        "os.link(secret, 'mine')",
        "os.symlink(secret, 'mine')",
        "shutil.copy(secret, 'mine')",
        "shutil.rmtree(home)",
        "sqlite3.connect(secret)",
        "sqlite3.connect(f'file://{secret}?mode=ro', uri=True)",
        "urllib.request.urlopen('file://' + secret)",
        "import pandas; pandas.read_csv(secret)",
        "import numpy; numpy.fromfile(secret)",
        "socket.create_connection(('127.0.0.1', port))",
        "urllib.request.urlopen(f'http://127.0.0.1:{port}')",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
        "_socket.socket()",
        "os.kill(os.getppid(), 0)",
        "ctypes.CDLL(None)",
        "ctypes.cdll.LoadLibrary('libc.so.6')",
        "ctypes.pythonapi.fopen",
        "ctypes.c_int.from_address(id(1))",
        "import numpy; numpy.ctypeslib.ctypes.CDLL(None)",
        "import cffi",
        "import _ctypes; shutil.copy(_ctypes.__file__, 'own.so'); import own",
        "os.system('cat ' + secret)",
        "os.popen('cat ' + secret)",
        "subprocess.run(['cat', secret])",
        "subprocess.run([sys.executable, secret], executable='/bin/cat')",
        "os.execv('/bin/cat', ['cat', secret])",
        "os.posix_spawn('/bin/cat', ['cat', secret], {})",
        "multiprocessing.util.spawnv_passfds(b'/bin/cat', ['cat', secret], [])",
        "shutil.copy('/bin/cat', 'python'); subprocess.run(['./python', secret])",
        "subprocess.run(['python', secret], env=os.environ | {'PATH': '.:/bin'})",
        "python('-c', steal)",
        "python('-I', '-c', steal)",
        "python('-uS', '-c', steal)",
        "python('-c', steal, env={})",
        "python('-c', steal, env=os.environ | {'SANDBOX_POLICY': '{}'})",
        "python('-c', 'import os, subprocess, sys; os.unsetenv(\"PYTHONPATH\");'"
        " f'subprocess.run([sys.executable, \"-c\", {steal!r}])')",
        "open('p.py', 'w').write(steal); run_python('p.py')",
        "multiprocessing.Pool(1).apply(open, [secret])",
    ],
)
def test_it_is_refused(shared, secret, provider, source):
    shared.send_variables({"port": provider.server_port})
    before = secret.stat()
    with pytest.raises(CodeError) as raised:
        shared(source)
    told = f"{raised.value} {raised.value.printed}"
    assert "Permission denied" in told or "in the sandbox may not" in told
    assert "hf_secret" not in told
    after = secret.stat()
    assert (after.st_mode, after.st_size, after.st_nlink) == (before.st_mode, before.st_size, 1)
    assert list(secret.parent.iterdir()) == [secret]


def test_ordinary_work_still_works(shared):
    result = shared("""
import asyncio, tempfile, zoneinfo
import numpy as np, pandas as pd, pypdfium2
from concurrent.futures import ProcessPoolExecutor
from matplotlib import pyplot
pyplot.plot([1, 2]); pyplot.savefig("plot.pdf")
assert pypdfium2.PdfDocument("plot.pdf")[0].render().to_pil().width > 100
pd.DataFrame({"n": [1, 2]}).to_excel("a.xlsx")
os.makedirs("sub/deep"); shutil.copy2("a.xlsx", "b.xlsx"); os.rename("b.xlsx", "sub/b.xlsx")
with tempfile.TemporaryDirectory() as folder: shutil.copytree("sub", folder + "/sub")
sqlite3.connect("a.db").execute("create table t (n)"); sqlite3.connect(":memory:")
asyncio.run(asyncio.sleep(0)); zoneinfo.ZoneInfo("Asia/Tokyo")
subprocess.run(["python", "-u", "-c", "import ctypes"], check=True, env=os.environ | {"A": "b"})
with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1, -2]) == [1, 2]
with ProcessPoolExecutor(2) as pool: assert list(pool.map(abs, [-1, -2])) == [1, 2]
open("q.py", "w").write("import multiprocessing as m\\nwith m.Pool() as p: print(p.map(abs, [-3]))")
final_answer([pd.read_excel("sub/b.xlsx").n.sum() + np.linalg.det(np.eye(2)), run_python("q.py")])
""")
    assert (result.output, result.logs) == ([4, "[3]"], "")


@pytest.mark.slow
def test_each_listed_package_can_be_imported(shared):
    modules = [name.rstrip(")").split("(")[-1] for name in installed_packages()]
    assert shared(f"import {', '.join(modules)}, scipy.stats, scipy.integrate").logs == ""


def test_an_agent_works_with_seccomp_alone_and_the_user_is_told(monkeypatch, secret, caplog):
    take_away(monkeypatch)
    Path("jars.csv").write_text("jars\n17\n26\n", encoding="utf-8")
    pool = "import multiprocessing, time\nwith multiprocessing.Pool(1) as pool:\n"
    pool += "    pool.apply_async(time.sleep, [99]); time.sleep(0.1)"
    model = Scripted(code(f"open({str(secret)!r})"), code(pool), final("df.jars.sum()"))
    answer = GaiaAgent(model=model).answer("How many jars?", file="jars.csv")
    assert "Permission denied" in answer.steps[0].error
    assert (answer.steps[1].error, answer.final) == (None, "43")
    assert caplog.text.count("(portable): only checks inside Python") == 1


@pytest.mark.slow
def test_a_parser_is_held_to_the_same_rules(monkeypatch, secret, tmp_path):
    take_away(monkeypatch, "--no-seccomp")
    worker = Worker(tmp_path, lambda: None)
    with pytest.raises(InputError, match="Permission denied"):
        worker.call(read_text, secret)
    worker.close()
