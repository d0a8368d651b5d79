"""`gaia-agent ask`."""

import gc
import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from agent import AgentConfig, Step
from cli.flags import add_json_flag, add_model_flags, flag_settings
from cli.terminal import printable, say
from tools import InputError


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument("--file", type=Path, help="an attachment")
    add_model_flags(parser)


def run(args: Namespace) -> int:
    from agent.gaia_agent import GaiaAgent

    gc.freeze()  # The collector need not look through the libraries again, above all at the exit.
    # Check the input first, because choosing the model may start a download.
    if not args.question.strip():
        raise InputError("The question is empty.")
    if args.file and not args.file.is_file():
        raise InputError(f"There is no file {args.file}.")
    agent = GaiaAgent(AgentConfig.load(args.config, **flag_settings(args)))
    say(f"Model: {agent.model}")
    answer = agent.answer(args.question, file=args.file, on_step=_show)
    tokens = f"{answer.input_tokens:,} tokens in, {answer.output_tokens:,} out"
    say(f"\n{answer.seconds:.1f} s, {tokens}")
    if args.json:
        print(json.dumps({"answer": answer.final, **asdict(answer)}))
    else:
        print(printable(answer.final) if sys.stdout.isatty() else answer.final)
    return 0


def _show(step: Step) -> None:
    say(f"\nStep {step.number}\n{textwrap.indent(step.reply, '  ')}")
    for text in filter(None, (step.observation, step.error)):
        say(textwrap.indent(text if len(text) < 500 else f"{text[:500]} ...", "  > "))
