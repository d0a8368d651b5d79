"""What the groups of commands share."""

import argparse
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(commands: Commands, name: str, module: str, job: str) -> argparse.ArgumentParser:
    """Add a command. `module` has a `run(args) -> int`, and is imported only when it runs."""
    added = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
    added.add_argument("--json", action="store_true", help="print only JSON on stdout")
    added.set_defaults(module=module)
    return added


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--model",
        help="org/name on Hugging Face, a name on the server at --base-url, `local`, "
        "`local:REPO_OR_PATH`, or `human` to write the replies yourself "
        "(default: the hosted model if your token has credit, else local)",
    )
    group.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server")
    group.add_argument("--config", metavar="FILE.yaml", type=Path, help="a file of settings")


def add_agent_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your own agent")
    group.add_argument(
        "--agent",
        metavar="FILE.py:NAME",
        help="a function, a class or a smolagents agent, also as module:NAME; it runs with your "
        "permissions, outside the sandbox and the leak guard",
    )
    group.add_argument(
        "--agent-python",
        metavar="PATH",
        help="the Python or virtual environment that runs your agent",
    )


def agent_settings(args: argparse.Namespace) -> dict[str, str | None]:
    """The settings that the flags of `add_model_flags` and `add_agent_flags` give."""
    return {name: getattr(args, name) for name in ("model", "base_url", "agent", "agent_python")}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
