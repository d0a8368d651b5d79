"""`gaia-agent course keys`."""

import csv
import sys
from argparse import Namespace

from eval.course.roster import new_key, read_roster
from tools import InputError


def run(args: Namespace) -> int:
    """Keys that the table already has stay, so a late student does not change the others'."""
    roster = read_roster(args.roster)
    for name in roster:  # Escaping it would change the name, so it is refused.
        if name.startswith(("=", "+", "-", "@")):
            raise InputError(
                f"{args.roster}: a spreadsheet would take the name {name} for a formula. "
                f"Remove its {name[0]}."
            )
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["username", "key"])
    writer.writerows([name, key or new_key()] for name, key in roster.items())
    return 0
