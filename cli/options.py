"""The commands and their flags."""

import argparse
from pathlib import Path


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gaia-agent", description="Answer GAIA-style questions, and score the answers."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, module: str, job: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        added.add_argument("--json", action="store_true", help="print only JSON on stdout")
        added.set_defaults(module=module)
        return added

    ask = command("ask", "cli.ask", "answer one question")
    ask.add_argument("question", metavar="QUESTION")
    ask.add_argument("--file", type=Path, help="an attachment")
    _add_model_flags(ask)

    evaluate = command("eval", "cli.evaluate", "run and score tasks; the same command resumes")
    evaluate.add_argument(
        "tasks",
        metavar="TASKS",
        nargs="?",
        default="sample",
        help="`sample` (the default), a folder in GAIA's layout, or a task file",
    )
    evaluate.add_argument("--out", metavar="RUN", type=Path, help="the run folder (under runs/)")
    evaluate.add_argument("--split", default="validation", help="the split (validation)")
    evaluate.add_argument(
        "--level", metavar="N", action="append", default=[], help="only this level; may be repeated"
    )
    evaluate.add_argument("--limit", metavar="N", type=_positive, help="only the first N tasks")
    evaluate.add_argument(
        "--workers", metavar="N", type=_positive, default=1, help="tasks at a time (1)"
    )
    _add_model_flags(evaluate)

    report = command("report", "cli.report", "show a run's answers and score")
    report.add_argument("run", metavar="RUN", type=Path, help="a run folder")
    return parser


def _add_model_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--model",
        help="org/name on Hugging Face, a name on the server at --base-url, `local` or "
        "`local:REPO_OR_PATH` (the hosted default if your token has credit, else local)",
    )
    group.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible server")
    group.add_argument("--config", metavar="FILE.yaml", type=Path, help="a file of settings")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
