"""`gaia-agent doctor`: run each set-up check, and show what it found and how to fix it."""

import json
import logging
import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from rich.console import Console
from rich.text import Text

from agent import AgentConfig
from cli.flags import add_json_flag, add_model_flags, flag_settings
from cli.terminal import printable

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}
_INDENT = " " * 23


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    add_model_flags(parser)


def run(args: Namespace) -> int:
    from eval.run.setup_checks import examine

    config = AgentConfig.load(args.config, **flag_settings(args))
    logging.disable(logging.WARNING)  # The findings below repeat each warning.
    console, findings = Console(highlight=False, soft_wrap=True), []
    for name, finding in examine(config):
        findings.append({"check": name, **asdict(finding)})
        if not args.json:
            fix = textwrap.indent(finding.fix, f"{_INDENT}> ")
            told = printable(f"{name:<14} {finding.text}\n{fix}".rstrip())
            console.print(Text.assemble((f"{finding.status:<8}", _STYLES[finding.status]), told))
    problems = sum(finding["status"] == "problem" for finding in findings)
    if args.json:
        print(json.dumps({"problems": problems, "checks": findings}))
    else:
        console.print(f"\nProblems: {problems or 'none'}. A note needs no action to get started.")
    return 1 if problems else 0
