"""`gaia-agent course grades`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.flags import add_assignment_flags
from eval.course.instructor.gradebook import Grade, Gradebook, default_path
from eval.course.roster import read_roster, student_id
from eval.report.export import csv_bytes
from eval.store.run_folder import write_output
from tools import InputError

COLUMNS = ("username", "score", "correct", "total", "attempts", "submitted", "agent_code")


def add_flags(parser: ArgumentParser) -> None:
    add_assignment_flags(parser)
    parser.add_argument(
        "--out", metavar="FILE.csv", type=Path, help="write the CSV to this file, not to stdout"
    )


def run(args: Namespace) -> int:
    path = args.db or default_path(args.tasks)
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give the TASKS or --db that was served.")
    inputs = [file.resolve() for file in (path, Path(args.tasks), args.keys) if file]
    if args.out and args.out.resolve() in inputs:
        raise InputError(f"{args.out} is part of the assignment. Choose another --out.")
    grades = Gradebook(path).grades()
    graded = {student_id(grade.username) for grade in grades}
    roster = read_roster(args.keys) if args.keys else {}
    grades += [Grade(name) for name in roster if student_id(name) not in graded]
    rows = [[getattr(grade, name) for name in COLUMNS] for grade in grades]
    table = csv_bytes([COLUMNS, *rows])
    if args.out:
        write_output(args.out, table)
    else:
        sys.stdout.buffer.write(table)
    return 0
