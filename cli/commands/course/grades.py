"""`gaia-agent course grades`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.flags import add_assignment_flags
from cli.sheet import write_sheet
from eval import load_tasks
from eval.course.instructor.gradebook import Grade, Gradebook, default_path
from eval.course.roster import read_roster, student_id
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
    if absent := [name for name in roster if student_id(name) not in graded]:
        total = grades[0].total if grades else len(load_tasks(args.tasks))
        grades += [Grade(name, total=total) for name in absent]
    rows = [[getattr(grade, name) for name in COLUMNS] for grade in grades]
    write_sheet(args.out, [COLUMNS, *rows])
    return 0
