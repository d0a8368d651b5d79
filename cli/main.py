"""The entry point: runs a command, and turns its errors into a message and an exit status."""

import gc
import importlib
import io
import os
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

from cli.parser import build_parser
from cli.terminal import on_stop_signals, say, show_logs
from tools.base.errors import GaiaError, InputError
from tools.base.temporary import remove_all


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 the work failed or paused, 2 bad usage or bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows is not UTF-8 by default.
            stream.reconfigure(encoding="utf-8", errors="replace")
    show_logs()
    try:
        args = build_parser().parse_args(argv)
        status: int = importlib.import_module(args.module).run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader closed the pipe, as `| head` does. Send stdout to the null device, or Python's
        # flush at exit would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except GaiaError as error:
        say(str(error))
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        say("Stopped.")
        return 1
    return status


def run() -> NoReturn:
    """Run `main` and exit with its status. The installed `gaia-agent` command calls this."""
    gc.set_threshold(10_000)  # At the usual 700, a tenth of the start-up goes on the collector.
    with on_stop_signals(_interrupt):
        status = main()
    if threading.active_count() > 1:
        from tools.sandbox.forks import close_servers

        # After Ctrl-C a model call may still be running. A normal exit would wait for llama.cpp.
        sys.stdout.flush()
        close_servers()
        remove_all()
        os._exit(status)
    sys.exit(status)


def _interrupt() -> NoReturn:
    raise KeyboardInterrupt
