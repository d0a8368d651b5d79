"""The list of commands. Only the chosen command's module is imported, so `--help` is quick."""

import importlib
from argparse import ArgumentParser
from typing import Any

# Each command has a module of the same name in cli/commands.
COMMANDS = {
    "ask": "answer one question",
    "eval": "run and score tasks; run it again to resume",
    "report": "show a run's score, cost and misses",
    "compare": "compare runs task by task",
    "rescore": "post-process a run's raw answers again, with no agent",
    "export": "write a run's answers or model calls to a file",
    "extract": "read the figures of financial reports, and optionally save them to Excel",
    "eval-extraction": "score the extraction; run it again to resume",
    "course": "take the Agents Course's test, or host your own",
    "app": "serve the web page",
    "doctor": "check the set-up, and say how to fix what is wrong",
}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="gaia-agent", description="Answer GAIA-style questions, and score the answers."
    )
    add_commands(parser, "cli.commands", COMMANDS)
    return parser


def add_commands(parser: ArgumentParser, package: str, commands: dict[str, str]) -> None:
    group = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True, parser_class=_CommandParser
    )
    for name, job in commands.items():
        command = group.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        command.set_defaults(module=f"{package}.{name.replace('-', '_')}")


class _CommandParser(ArgumentParser):
    """Gets its flags from its module once the user has chosen this command."""

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        importlib.import_module(self.get_default("module")).add_flags(self)
        return super().parse_known_args(*args, **kwargs)
