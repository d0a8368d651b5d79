"""`gaia-agent course handout`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.terminal import say
from eval.course.instructor.handout import make_handout


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", type=Path, help="a new folder or .zip file")


def run(args: Namespace) -> int:
    make_handout(args.target)
    say(f"{args.target} holds the project without the solutions, and without its git history.")
    return 0
