"""Generated code in the sandbox, against plain CPython and smolagents' interpreter.

The sandbox's time is a whole step as the agent waits for it. CPython's leaves out its start.
The interpreter is so slow that it gets one try, and its own limit on operations is lifted.
Run: python -m benchmarks.sandbox
"""

import subprocess
import sys
import time
from contextlib import chdir

from smolagents import local_python_executor

from tools.base.workspace import Workspace
from tools.sandbox.confine import sandbox_level
from tools.sandbox.executor import SandboxExecutor

REPEATS = 12
PROGRAMS = {
    "loop": "total = 0\nfor n in range(5_000_000):\n    total += n % 7",
    "permutations": "import itertools\n"
    "best = max(sum(a * b for a, b in zip(p, p[1:])) for p in itertools.permutations(range(9)))",
    "table": "t = [[1] * 1500 for _ in range(1500)]\n"
    "for i in range(1, 1500):\n"
    "    for j in range(1, 1500):\n"
    "        t[i][j] = (t[i - 1][j] + t[i][j - 1]) % 1009",
    "files": "for n in range(200):\n"
    "    with open('data.txt', 'w') as f:\n"
    "        f.writelines(f'{i}\\n' for i in range(10_000))\n"
    "    total = sum(map(int, open('data.txt')))",
}


def in_cpython(program: str, workspace: Workspace) -> float:
    timed = (
        f"import time\nstart = time.perf_counter()\n{program}\nprint(time.perf_counter() - start)"
    )
    return float(subprocess.check_output([sys.executable, "-c", timed], cwd=workspace.root))


def in_sandbox(program: str, workspace: Workspace) -> float:
    executor = SandboxExecutor(workspace, 600, lambda: None)
    executor("pass")
    start = time.perf_counter()
    executor(program)
    seconds = time.perf_counter() - start
    executor.cleanup()
    return seconds


def in_interpreter(program: str, workspace: Workspace) -> float:
    local_python_executor.MAX_OPERATIONS = sys.maxsize
    interpreter = local_python_executor.LocalPythonExecutor(
        [], additional_functions={"open": open}, timeout_seconds=None
    )
    interpreter.send_tools({})
    with chdir(workspace.root):
        start = time.perf_counter()
        interpreter(program)
        return time.perf_counter() - start


def main() -> None:
    workspace = Workspace()
    print(f"Seconds, the best of {REPEATS}. Sandbox level: {sandbox_level()}.")
    print(f"{'':<14}{'CPython':>9}{'sandbox':>9}{'ratio':>8}{'interpreter':>13}{'ratio':>8}")
    for name, program in PROGRAMS.items():
        runs = [
            (in_cpython(program, workspace), in_sandbox(program, workspace)) for _ in range(REPEATS)
        ]
        plain, confined = map(min, zip(*runs, strict=True))
        slow = in_interpreter(program, workspace)
        print(
            f"{name:<14}{plain:>9.3f}{confined:>9.3f}{confined / plain:>7.2f}x"
            f"{slow:>13.1f}{slow / plain:>7.0f}x"
        )
    workspace.close()


if __name__ == "__main__":
    main()
