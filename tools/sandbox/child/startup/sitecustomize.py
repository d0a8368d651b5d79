"""Every Python in the sandbox imports this as it starts, also one that generated code starts."""

import os
import runpy
import sys
from pathlib import Path
from typing import Any


def _load(name: str) -> dict[str, Any]:
    return runpy.run_path(str(Path(__file__).with_name(f"{name}.py")))


# The other files of this folder must not hide modules of the generated code.
sys.path[:] = [entry for entry in sys.path if entry != str(Path(__file__).parent)]
if sys.platform == "linux":
    _load("locks")
if seed := os.environ.pop("SANDBOX_SEED", None):
    _load("seeds")["start"](seed)
if "SANDBOX_POLICY" in os.environ:
    _load("audit")["enforce"]()
