"""`gaia-agent course mark`."""

from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cli.flags import positive
from cli.sheet import check_unedited, write_sheet
from cli.terminal import on_stop_signals, say
from eval.course.instructor.marking import Marker, Marks, find_submissions
from tools import InputError
from tools.sandbox.confine import sandbox_level


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        type=Path,
        help="a folder with one subfolder or zip for each student",
    )
    parser.add_argument(
        "--out", metavar="FILE.csv", type=Path, help="write the CSV to this file, not to stdout"
    )
    parser.add_argument(
        "--checks",
        metavar="FOLDER",
        type=Path,
        help="the folder of your check_*.py files (default: exercises/)",
    )
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=positive,
        default=120,
        help="the time limit for each check (default: 120)",
    )
    parser.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        default=1,
        help="submissions to mark at a time (default: 1)",
    )
    parser.add_argument(
        "--unconfined",
        action="store_true",
        help="run students' code even if the sandbox cannot protect your files",
    )


def run(args: Namespace) -> int:
    marker = Marker(args.checks, args.time_limit)
    out = args.out and args.out.resolve()
    if out and out.suffix.lower() != ".csv":  # A mistyped --out could overwrite a student's zip.
        raise InputError(f"{args.out} is not the name of a .csv file. Choose another --out.")
    if out:
        check_unedited(args.out)
    submissions = [path for path in find_submissions(args.folder) if path.resolve() != out]
    if sandbox_level() not in ("full", "macos") and not args.unconfined:
        raise InputError(
            "The sandbox on this computer cannot keep students' code from your files.",
            "Use Linux, or give --unconfined inside a container or a virtual machine.",
        )

    marked: list[Marks] = []
    with on_stop_signals(marker.cancel.set), ThreadPoolExecutor(args.workers) as pool:
        _warn_of_solved_checks(marker)
        try:
            for marks in pool.map(marker.mark, submissions):
                marked.append(marks)
                if out:  # Save after each submission, so that Ctrl-C loses nothing.
                    write_sheet(args.out, marker.table(marked))
                passed = f"{marks.passed} of {len(marker.checks)} checks pass"
                say(f"[{len(marked)}/{len(submissions)}] {marks.submission}: {passed}")
        finally:
            marker.cancel.set()
            if not out:
                write_sheet(None, marker.table(marked))
    return 0


def _warn_of_solved_checks(marker: Marker) -> None:
    for check, outcome in marker.mark(None).outcomes.items():
        if outcome == "pass":
            say(
                f"Warning: {check} passes with no student's files, so it also passes for those who "
                "did nothing. Is the exercise solved in your checkout?"
            )
