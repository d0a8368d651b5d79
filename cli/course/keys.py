"""`gaia-agent course keys`."""

import csv
import sys
from argparse import Namespace

from eval.course.roster import new_key, read_roster


def run(args: Namespace) -> int:
    """Keys that the table already has stay, so a late student does not change the others'."""
    roster = read_roster(args.roster)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["username", "key"])
    writer.writerows([name, key or new_key()] for name, key in roster.items())
    return 0
