"""The finance commands."""

from cli.options.common import Commands


def add_commands(commands: Commands) -> None:
    pass
