"""`gaia-agent course serve`."""

import socket
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date, datetime, time
from pathlib import Path

import uvicorn

from cli.flags import add_assignment_flags, port, positive
from cli.terminal import say
from eval import load_tasks
from eval.course.instructor.assignment import Assignment
from eval.course.instructor.gradebook import Gradebook, default_path
from eval.course.instructor.server import create_app, is_loopback
from eval.course.roster import read_keys
from tools import InputError

# Each score gives away something about the answers, so a student may not ask without end.
ATTEMPTS_WITH_KEYS = 10


def add_flags(parser: ArgumentParser) -> None:
    add_assignment_flags(parser)
    parser.add_argument(
        "--host",
        metavar="H",
        default="127.0.0.1",
        help="the address to listen on (default: 127.0.0.1); any other needs --keys or --open",
    )
    parser.add_argument(
        "--open",
        action="store_true",
        help="let other computers submit with no keys, and so under any name",
    )
    parser.add_argument(
        "--port", metavar="P", type=port, default=8000, help="the port (default: 8000)"
    )
    parser.add_argument(
        "--scorer",
        choices=["course", "gaia"],
        default="course",
        help="the course's exact match (the default), or GAIA's more lenient one",
    )
    parser.add_argument(
        "--deadline",
        metavar="TIME",
        type=_deadline,
        help="when submissions close, such as 2027-03-01T17:00+01:00; a time with no zone is "
        "local, and a date alone means the end of that day",
    )
    parser.add_argument(
        "--max-attempts",
        metavar="N",
        type=positive,
        help="the most submissions that each student may send "
        f"(default: {ATTEMPTS_WITH_KEYS} with --keys, else no limit)",
    )


def run(args: Namespace) -> int:
    if args.keys and args.open:
        raise InputError("--open lets anyone submit, and --keys only your class. Choose one.")
    if not (args.keys or args.open or is_loopback(args.host)):
        raise InputError(
            "With no keys, anyone who reaches this server can submit under any name, and work out "
            "the answers from the scores.",
            "Give --keys FILE.csv, which `gaia-agent course keys` makes, or --open to allow that.",
        )
    tasks = {task.task_id: task for task in load_tasks(args.tasks)}
    for task in tasks.values():
        if task.file and task.file.resolve() == Path(args.tasks).resolve():
            raise InputError(f"The file of task {task.task_id} is the one that holds the answers.")
    keys = read_keys(args.keys) if args.keys else {}
    max_attempts = args.max_attempts or (ATTEMPTS_WITH_KEYS if keys else None)
    assignment = Assignment(tasks, args.scorer, args.deadline, max_attempts, keys, args.open)
    gradebook = Gradebook(args.db or default_path(args.tasks))

    with _listen(args.host, args.port) as listener:
        if changed := gradebook.open_for(assignment):
            say(f"The tasks or the scorer have changed. Submissions marked anew: {changed}.")
        host = f"[{args.host}]" if ":" in args.host else args.host
        say(f"Serving {len(tasks)} questions at http://{host}:{listener.getsockname()[1]}")
        say(f"The leaderboard is at that address. Submissions are kept in {gradebook.path}.")
        if assignment.closed:
            say("The deadline has passed, so every submission will be refused.")
        if keys:
            say(f"Attempts for each student: {max_attempts}. --max-attempts changes that.")
        elif max_attempts:
            say("Without --keys, a student can get more attempts by using another name.")
        config = uvicorn.Config(create_app(assignment, gradebook), log_level="warning")
        uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from error


def _deadline(text: str) -> datetime:
    try:
        if len(text) <= len("2027-03-01"):
            return datetime.combine(date.fromisoformat(text), time.max).astimezone()
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not like 2027-03-01T17:00+01:00") from None
    return moment if moment.tzinfo else moment.astimezone()
