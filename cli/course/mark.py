"""`gaia-agent course mark`."""

import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor

from cli.running import on_ctrl_c
from cli.terminal import say
from eval.course.instructor.marking import Marker, Marks, find_submissions
from eval.store.run_folder import write_output
from tools import InputError
from tools.sandbox.confine import sandbox_level


def run(args: Namespace) -> int:
    marker = Marker(args.checks, args.time_limit)
    out = args.out and args.out.resolve()
    if out and out.suffix.lower() != ".csv":  # A mistyped --out could overwrite a student's zip.
        raise InputError(f"{args.out} is not the name of a .csv file. Choose another --out.")
    submissions = [path for path in find_submissions(args.folder) if path.resolve() != out]
    if sandbox_level() not in ("full", "macos") and not args.unconfined:
        raise InputError(
            "The sandbox on this computer cannot keep students' code from your files.",
            "Use Linux, or give --unconfined inside a container or a virtual machine.",
        )

    marked: list[Marks] = []
    with on_ctrl_c(marker.cancel), ThreadPoolExecutor(args.workers) as pool:
        try:
            for marks in pool.map(marker.mark, submissions):
                marked.append(marks)
                if out:  # Save after each submission, so that Ctrl-C loses nothing.
                    write_output(args.out, marker.table(marked))
                passed = f"{marks.passed} of {len(marker.checks)} checks pass"
                say(f"[{len(marked)}/{len(submissions)}] {marks.submission}: {passed}")
        finally:
            marker.cancel.set()
            if not out:
                sys.stdout.buffer.write(marker.table(marked))
    return 0
