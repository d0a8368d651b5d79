"""`python -m cli` is the same as `gaia-agent`."""

from cli.main import run

run()
