"""`gaia-agent course handout`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.terminal import say
from eval.course.instructor.handout import make_handout


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", type=Path, help="a new folder or .zip file")


def run(args: Namespace) -> int:
    left_out = make_handout(args.target)
    say(f"{args.target} holds the project without the solutions, and without its git history.")
    if left_out:
        say("\n  ".join(["Also left out:", *(path.as_posix() for path in left_out)]))
        say("To hand out a file of yours, put it in a folder such as exercises/, and `git add` it.")
    return 0
