"""`gaia-agent report`."""

import json
import socket
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from cli.display import extraction_summary
from cli.display.summary import show_summary
from cli.display.tasks import show_tasks
from cli.flags import add_json_flag
from cli.terminal import printable, say
from eval.report.html.page import render_page
from eval.report.summary import summarise
from eval.store.run_folder import read_run, write_output
from eval.store.stored_run import Run
from tools.base.errors import InputError


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument("run", metavar="RUN", type=Path, nargs="?", help="a run folder")
    parser.usage = (
        "%(prog)s RUN [--json] [--by COLUMN] [--html [FILE] | --live [--port N]] [--shareable]"
    )
    parser.add_argument(
        "--by", metavar="COLUMN", action="append", default=[], help="group by a column of the tasks"
    )
    parser.add_argument(
        "--html",
        metavar="FILE",
        nargs="?",
        const="",
        help="write one self-contained page (default: RUN/report.html)",
    )
    parser.add_argument(
        "--live",
        action="store_true",
        help="serve the page on this computer, and update it during the run",
    )
    parser.add_argument(
        "--port",
        metavar="N",
        type=int,
        default=0,
        help="the port for --live (default: any free port)",
    )
    parser.add_argument(
        "--shareable",
        action="store_true",
        help="write the page without questions, answers and traces, as GAIA's terms require",
    )


def run(args: Namespace) -> int:
    if not args.run and args.html:  # In `report --html RUN`, argparse gives RUN to --html.
        args.run, args.html = Path(args.html), ""
    if not args.run:
        raise InputError("Name a run folder: gaia-agent report RUN")
    if args.live:
        return _serve_page(args)
    stored = read_run(args.run)
    if args.html is not None or args.shareable:
        return _write_page(stored, args)
    if stored.kind not in ("gaia", "extraction"):
        raise InputError(f"This release cannot report a run of kind {stored.kind}. Upgrade it.")
    if not args.json:
        show_tasks(stored)
    if stored.kind == "extraction":
        extraction_summary.show_summary(stored, args.json)
    else:
        show_summary(stored, args.json, in_full=True, by=args.by)
    return 0


def _write_page(stored: Run, args: Namespace) -> int:
    default = "report-shareable.html" if args.shareable else "report.html"
    file = Path(args.html) if args.html else stored.folder / default
    write_output(file, render_page(stored, shareable=args.shareable, by=args.by))
    facts = {"html": str(file)}
    print(json.dumps(summarise(stored, args.by) | facts) if args.json else printable(str(file)))
    if not args.shareable and stored.info.get("task_set") != "sample":
        say(
            "The page holds questions and answers. Those from GAIA may not be reshared. To leave "
            "them out, add --shareable."
        )
    return 0


def _serve_page(args: Namespace) -> int:
    import uvicorn

    from eval.report.html.live import Follower, create_app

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
