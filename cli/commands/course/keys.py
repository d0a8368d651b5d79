"""`gaia-agent course keys`."""

import csv
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from eval.course.roster import new_key, read_roster
from tools import InputError


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "roster", metavar="CLASS.csv", type=Path, help="a table with a username column"
    )


def run(args: Namespace) -> int:
    """Print each student's key. Existing keys are kept, so that a student can be added later."""
    roster = read_roster(args.roster)
    for name in roster:  # Escaping a formula would change the name, so such a name is refused.
        if name.startswith(("=", "+", "-", "@")):
            raise InputError(
                f"{args.roster}: a spreadsheet would take the name {name} for a formula. "
                f"Remove its {name[0]}."
            )
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["username", "key"])
    writer.writerows([name, key or new_key()] for name, key in roster.items())
    return 0
