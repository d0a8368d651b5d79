import sys
import time
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import psutil
import pytest

from tests.helpers import eventually, is_alive, start
from tools.sandbox.executor import CodeError


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("for i in []: pass\nelse: print('else')", "else"),
        (
            "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\nprint(P(1))",
            "P(x=1)",
        ),
        ("def g():\n    yield (n := 2)\nprint(*g(), 3, sep='-')", "2-3"),
        (
            "import pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))).__name__)",
            "A",
        ),
        ("if __name__ == '__main__':\n    print('main')", "main"),
        ("2 + 3", "5"),
        ("print('日本語 é')", "日本語 é"),
        ("import os\n_ = os.write(1, b'raw')", "raw"),
        ("import subprocess\n_ = subprocess.run(['python', '-c', 'print(7)'])", "7"),
        ("print('bye')\nexit()", "bye"),
        ("import sys\nprint('smolagents' in sys.modules)", "False"),
        ("open('p.py', 'w').write('print(6 * 7)')\nrun_python('p.py')", "42"),
    ],
)
def test_code_is_real_python(sandbox, source, printed):
    assert sandbox()(source).logs.strip() == printed


def test_variables_last_and_an_error_names_its_line(sandbox):
    run = sandbox()
    run("total1 = 5")
    with pytest.raises(CodeError, match=r"Line 2: print\(total2\)\nNameError") as raised:
        run("print('before')\nprint(total2)")
    assert raised.value.printed == "before\n"
    assert run("final_answer(total1)").output == 5


@pytest.mark.parametrize(
    "source", ["raise SystemExit(3)", "raise KeyboardInterrupt", "input()", "1 +"]
)
def test_what_would_end_a_program_only_fails_the_step(sandbox, source):
    run = sandbox()
    run("kept = 1")
    with pytest.raises(CodeError):
        run(source)
    assert run("final_answer(kept)").output == 1


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("try:\n    final_answer(1)\nexcept:\n    final_answer(2)", 1),
        ("final_answer(answer=(n for n in range(2)))", [0, 1]),
        ("import numpy as np\nfinal_answer([np.int64(2)])", [2]),
        ("final_answer(1, 2)", [1, 2]),
        ("final_answer(10**5000)", "1" + "0" * 5000),
    ],
    ids=["swallowed", "generator", "numpy", "several", "huge"],
)
def test_final_answers(sandbox, source, value):
    result = sandbox()(source)
    assert (result.is_final_answer, result.output) == (True, value)


@pytest.mark.parametrize(
    "source",
    ["while True: pass", "import time; time.sleep(999)", "9**9**9", "while True: print('x' * 999)"],
)
def test_a_step_over_its_limit_is_killed(sandbox, source):
    run = sandbox(timeout=1)
    run.send_variables({"given": 1})
    with pytest.raises(
        CodeError, match=r"time limit of 1 seconds.*variables and imports are gone"
    ) as raised:
        run(f"lost = 1\nprint('started')\n{source}")
    assert raised.value.printed.startswith("started")
    assert len(raised.value.printed) < 500_000
    assert run("final_answer(['lost' in dir(), given])").output == [False, 1]


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        ("df['pallet']", r"columns \['pallets'\]. Did you mean 'pallets'"),
        ("df[df['pallets'].idxmax()]", r"df.loc\["),
        ("df['1']", r"df\[df\['pallets'\] == '1'\]"),
        ("timedelta(1)", "Start with: from datetime import"),
        ("math.pi", "Start with: import math"),
        ("data['pallets']", "a list of dicts, each with the keys"),
    ],
)
def test_a_common_mistake_gets_a_hint(sandbox, source, hint):
    run = sandbox()
    run("import pandas as pd\ndata = [{'pallets': 1}]\ndf = pd.DataFrame(data)")
    with pytest.raises(CodeError, match=hint):
        run(source)


def test_a_crash_costs_one_step(sandbox):
    run = sandbox()
    with pytest.raises(CodeError, match=r"ended with exit status 7"):
        run("import os; os._exit(7)")
    assert run("1 + 1").logs == "2\n"


def test_time_in_a_tool_is_not_the_codes(sandbox):
    run = sandbox(timeout=1, slow=lambda: time.sleep(1.5) or "done")
    assert run("final_answer(slow())").output == "done"


def test_tools_run_in_the_parent_from_any_thread(sandbox):
    seen = []
    run = sandbox(double=lambda n: seen.append(n) or 2 * n, broken=lambda: 1 / 0)
    source = "from concurrent.futures import ThreadPoolExecutor\n"
    source += "final_answer(ThreadPoolExecutor(4).map(double, range(40)))"
    assert run(source).output == [2 * n for n in range(40)]
    assert sorted(seen) == list(range(40))
    with pytest.raises(CodeError, match="broken: ZeroDivisionError"):
        run("broken()")


def test_arguments_arrive_as_objects(sandbox):
    run = sandbox()
    run.send_variables({"frame": pd.DataFrame({"n": [1, 2]})})
    assert run("final_answer(frame.n.sum())").output == 3


def test_the_environment_holds_no_secret(sandbox, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    assert "hf_secret" not in sandbox()("import os; print(dict(os.environ))").logs


BUSY = """
import subprocess, sys
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
ready()
9**9**9
"""
PARENT = f"""
from tools.sandbox.executor import SandboxExecutor
from tools.base.workspace import Workspace
run = SandboxExecutor(Workspace(), 300, lambda: None)
run.send_tools({{"ready": lambda: print("ready", flush=True)}})
run({BUSY!r})
"""


def test_nothing_outlives_a_parent_that_is_killed(monkeypatch):
    monkeypatch.setenv("TMPDIR", str(Path.cwd()))
    with start(command=[sys.executable, "-c", PARENT]) as parent:
        assert parent.stdout.readline() == "ready\n"
        descendants = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(descendants) >= 2
    eventually(lambda: not any(is_alive(process.pid) for process in descendants))


@pytest.mark.parametrize(
    "change",
    [
        "sys.NAME = io.TextIOWrapper(sys.NAME.buffer, encoding='utf-8')",
        "for _ in 'ab': sys.NAME = io.TextIOWrapper(sys.NAME.buffer)",
        "sys.NAME = io.TextIOWrapper(sys.NAME.detach())",
        "sys.NAME = codecs.getwriter('utf-8')(sys.NAME.buffer)",
        "sys.NAME = codecs.getwriter('utf-8')(sys.NAME.detach())",
        "sys.NAME = open(sys.NAME.fileno(), 'w', encoding='utf-8')",
        "sys.NAME.reconfigure(encoding='ascii', line_buffering=False)",
        "sys.NAME.close()",
        "sys.NAME = io.StringIO(); sys.NAME = sys.__NAME__",
    ],
)
@pytest.mark.parametrize("name", ["stdout", "stderr"])
def test_printing_survives_changes_to_the_streams(sandbox, change, name):
    run = sandbox()
    run(f"import codecs, io, os, sys\nheld = sys.{name}")
    for _ in range(2):
        source = f"{change}\nprint('now', end='', file=sys.NAME)".replace("NAME", name)
        assert run(source).logs == "now"
    later = "print('é')\nprint('é', file=sys.stderr)\nprint('held', file=held)\n"
    assert run(later + "_ = os.write(1, b'1'), os.write(2, b'2')").logs == "é\né\nheld\n12"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("open('m.py', 'wb').write(b'x = \"\\xe9\"')\nimport m", "SyntaxError"),
        ("open('m.py', 'wb').write(b'# coding: latin-1\\n1/0 # \\xe9')\nimport m", "ZeroDivision"),
        (
            "open('m.py', 'w').write('# coding: hex\\n')\nexec(compile('1/0', 'm.py', 'exec'))",
            "ZeroDivision",
        ),
        ("raise ValueError(b'\\xe9'.decode(errors='surrogateescape'))", r"ValueError: \\udce9"),
        ("import pandas as pd\ndf = pd.DataFrame({'a': [b'\\xe9']})\ndf['x']", "the columns"),
        ("text = '\u2028'\n1 / 0", "Line 2: 1 / 0"),
    ],
)
def test_text_that_is_not_utf8_does_not_break_the_error(sandbox, source, message):
    run = sandbox()
    run("kept = 1")
    with pytest.raises(CodeError, match=message):
        run(source)
    assert run("kept").logs == "1\n"


def test_check_meter_and_tools_can_be_replaced_between_steps(sandbox):
    run, seen = sandbox(one=lambda: 1, two=lambda: 2), set()
    run("one()")
    run.check = lambda: seen.add("check")
    run.meter = lambda: seen.add("meter") or nullcontext()
    run.send_tools({"two": lambda: 2})
    assert run("print('one' in dir(), two())").logs == "False 2\n"
    assert seen == {"check", "meter"}
