"""Write a report or a comparison as a page, and say where it is."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from cli.terminal import printable, say
from eval.report.compare import compare
from eval.report.html.comparison import render_comparison
from eval.store.run_folder import write_output
from eval.store.stored_run import Run


def add_page_flags(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--html",
        metavar="FILE",
        nargs="?",
        const="",
        help=f"write one self-contained page (default: {default})",
    )
    parser.add_argument(
        "--shareable",
        action="store_true",
        help="write the page without questions, answers and traces, as GAIA's terms require",
    )


def wants_page(args: Namespace) -> bool:
    return args.html is not None or bool(args.shareable)


def write_comparison(
    args: Namespace, runs: Sequence[Run], scorer: str | None, folder: Path
) -> None:
    page = render_comparison(runs, scorer, shareable=args.shareable)
    # Git ignores each run, which may not be reshared, but not the folder of a sweep.
    if not (args.html or args.shareable or (folder / ".gitignore").exists()):
        write_output(folder / ".gitignore", b".gitignore\ncomparison.html\n")
    write_page(args, page, folder / "comparison", runs, lambda: compare(runs, scorer))


def write_page(
    args: Namespace,
    page: bytes,
    stem: Path,
    runs: Sequence[Run],
    figures: Callable[[], dict[str, Any]],
) -> None:
    """Write `page` to the file of `--html`, or else to a file named after `stem`."""
    file = Path(args.html or (f"{stem}-shareable.html" if args.shareable else f"{stem}.html"))
    write_output(file, page)
    print(json.dumps(figures() | {"html": str(file)}) if args.json else printable(str(file)))
    if not (args.shareable or all(run.is_of_the_sample for run in runs)):
        say(
            "The page holds questions and answers. Those from GAIA may not be reshared. To leave "
            "them out, add --shareable."
        )
