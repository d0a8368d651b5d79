"""`gaia-agent report --live`."""

import json
import socket
from argparse import Namespace
from contextlib import suppress

import uvicorn

from cli.terminal import say
from eval.report.html.live import Follower, create_app
from tools.base.errors import InputError


def run(args: Namespace) -> int:
    if args.html is not None:
        raise InputError("--live serves the page, and --html writes it to a file. Choose one.")
    app = create_app(Follower(args.run, shareable=args.shareable, by=args.by))
    try:
        listener = socket.create_server(("127.0.0.1", args.port))
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on port {args.port}: {error}.",
            "Choose another --port, or leave it out.",
        ) from error
    with listener, suppress(KeyboardInterrupt):
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(json.dumps({"url": url}) if args.json else url, flush=True)
        say(f"That page follows {args.run}. Ctrl-C stops the page, and not the run.")
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
    return 0
