"""The commands and their flags, one file for each group. Nothing heavy is imported here."""

import argparse
from pathlib import Path

from cli.options import course, finance, runs
from cli.options.common import add_command, add_model_flags


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gaia-agent", description="Answer GAIA-style questions, and score the answers."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    ask = add_command(commands, "ask", "cli.ask", "answer one question")
    ask.add_argument("question", metavar="QUESTION")
    ask.add_argument("--file", type=Path, help="an attachment")
    add_model_flags(ask)

    for group in (runs, finance, course):
        group.add_commands(commands)

    job = "check the set-up, and say how to fix what is wrong"
    add_model_flags(add_command(commands, "doctor", "cli.doctor", job))
    return parser
