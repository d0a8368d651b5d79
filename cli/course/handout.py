"""`gaia-agent course handout`."""

from argparse import Namespace

from cli.terminal import say
from eval.course.instructor.handout import make_handout


def run(args: Namespace) -> int:
    make_handout(args.target)
    say(f"{args.target} holds the project without the solutions, and without its git history.")
    return 0
