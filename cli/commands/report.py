"""`gaia-agent report`."""

import json
import socket
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from cli.display import extraction_summary
from cli.display.comparison import show_sweep
from cli.display.pages import add_page_flags, wants_page, write_comparison, write_page
from cli.display.summary import report_of, show_summary
from cli.display.tasks import show_tasks
from cli.flags import add_json_flag
from cli.terminal import say
from eval.report.compare import read_runs
from eval.report.html.page import render_page
from eval.report.summary import summarise
from eval.store.stored_run import Run
from tools.base.errors import InputError


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument(
        "run", metavar="RUN", type=Path, nargs="?", help="a run folder, or a sweep's folder"
    )
    parser.usage = (
        "%(prog)s RUN [--json] [--by COLUMN] [--html [FILE] | --live [--port N]] [--shareable]"
    )
    parser.add_argument(
        "--by", metavar="COLUMN", action="append", default=[], help="group by a column of the tasks"
    )
    add_page_flags(parser, "RUN/report.html")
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


def run(args: Namespace) -> int:
    if not args.run and args.html:  # In `report --html RUN`, argparse gives RUN to --html.
        args.run, args.html = Path(args.html), ""
    if not args.run:
        raise InputError("Name a run folder: gaia-agent report RUN")
    if args.live:
        return _serve_page(args)
    runs = read_runs([args.run])
    if not wants_page(args):
        _print_report(runs, args)
    elif len(runs) == 1:
        page = render_page(runs[0], shareable=args.shareable, by=args.by)
        write_page(args, page, runs[0].folder / "report", runs, lambda: summarise(runs[0], args.by))
    elif args.by:
        raise InputError("A sweep's page has no --by.", f"Name one run, such as {runs[0].folder}.")
    else:
        write_comparison(args, runs, None, args.run)
    return 0


def _print_report(runs: list[Run], args: Namespace) -> None:
    """Print a run in full. Of a sweep, print each run's figures and then their comparison."""
    if unknown := {run.kind for run in runs} - {"gaia", "extraction"}:
        raise InputError(f"This release cannot report a run of kind {min(unknown)}. Upgrade it.")
    is_sweep = len(runs) > 1
    if is_sweep and args.json:
        reports = [report_of(run, args.by) for run in runs if run.kind == "gaia"]
        show_sweep(runs, as_json=True, reports=reports)
        return
    if not is_sweep and not args.json:
        show_tasks(runs[0])
    for stored in runs:
        if stored.kind == "extraction":
            extraction_summary.show_summary(stored, args.json)
        else:
            show_summary(stored, args.json, in_full=bool(args.by) or not is_sweep, by=args.by)
    if is_sweep:
        show_sweep(runs, as_json=False)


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
