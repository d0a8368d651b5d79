"""Starts the page: `python app.py`, with the flags of `gaia-agent app`. A Space runs this file."""

import sys

from cli.main import run

if __name__ == "__main__":
    sys.argv.insert(1, "app")
    run()
