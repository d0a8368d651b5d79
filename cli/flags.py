"""The flags that several commands share."""

import argparse
import math
from pathlib import Path
from typing import Any

_SETTINGS = ("model", "base_url", "agent", "agent_python", "method", "fields", "prompts")


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON on stdout")


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--model",
        help="PROVIDER:NAME, where PROVIDER is anthropic, openai, gemini, groq, openrouter or "
        "deepseek, with its key in ANTHROPIC_API_KEY and so on; org/name on Hugging Face; a name "
        "on the server at --base-url; `local` or `local:REPO_OR_PATH`; or `human` to write the "
        "replies yourself "
        "(default: the hosted model if your token has credit, else local)",
    )
    group.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server")
    group.add_argument("--config", metavar="FILE.yaml", type=Path, help="a file of settings")


def add_agent_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your own agent")
    group.add_argument(
        "--agent",
        metavar="FILE.py:NAME",
        help="a function, a class, or an agent of smolagents, LangGraph or LlamaIndex, also as "
        "module:NAME; it runs with your permissions, outside the sandbox and the leak guard",
    )
    group.add_argument(
        "--agent-python",
        metavar="PATH",
        help="the Python or virtual environment that runs your agent",
    )


def flag_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The settings that a command's flags for the model, the agent and the method give."""
    return {name: value for name, value in vars(args).items() if name in _SETTINGS}


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `cli.running.run_sweep` reads."""
    group = parser.add_argument_group("running")
    group.add_argument(
        "--out", metavar="RUN", type=Path, help="the run folder (default: under runs/)"
    )
    group.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        help="tasks to run at a time (default: 1, or one per thread of the Dask cluster)",
    )
    group.add_argument(
        "--max-cost", metavar="DOLLARS", type=_dollars, help="pause once this has been spent"
    )
    group.add_argument(
        "--token-budget", metavar="N", type=positive, help="pause once N tokens have been used"
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="run the tasks on this Dask cluster")


def add_url_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--url",
        metavar="U",
        help="the scoring service (default: $GAIA_AGENT_COURSE_URL, else the Agents Course's)",
    )


def add_assignment_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tasks", metavar="TASKS", help="the task file, with its answers")
    parser.add_argument(
        "--db",
        metavar="FILE",
        type=Path,
        help="the database of submissions (default: TASKS.submissions.sqlite)",
    )
    parser.add_argument(
        "--keys",
        metavar="FILE.csv",
        type=Path,
        help="the class list, with a username and a key in each row",
    )


def add_method_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("extraction")
    group.add_argument(
        "--method",
        choices=("rules", "model", "hybrid"),
        help="`rules` (the default) needs no model; `hybrid` asks one for what the rules missed",
    )
    group.add_argument(
        "--fields",
        metavar="FILE.yaml",
        type=Path,
        help="a file that defines extra fields to extract",
    )
    group.add_argument("--prompts", metavar="FILE.yaml", type=Path, help="prompts for the model")
    add_model_flags(parser)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _dollars(text: str) -> float:
    try:
        amount = float(text.removeprefix("$"))
    except ValueError:
        amount = math.nan
    if not 0 < amount < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not an amount above 0, such as 2.50")
    return amount
