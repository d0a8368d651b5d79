"""`python -m cli` is the same as `gaia-agent`."""

import sys
from pathlib import Path

# `-m` puts the working folder first on sys.path, so a student's agent.py would hide our package.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from cli.main import run

run()
