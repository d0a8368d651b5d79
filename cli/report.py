"""`gaia-agent report`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from cli import extraction_summary
from cli.summary import show_summary
from cli.terminal import printable, say
from eval.report.html.page import render_page
from eval.report.summary import summarise
from eval.report.wording import SCORER_TITLES
from eval.scorers.rows import Row, rows_of
from eval.store.run_folder import read_run, write_output
from eval.store.stored_run import Run
from eval.store.verdicts import Kind, Scores, scores_of
from tools.base.errors import InputError

_STYLES = {"right": "green", "wrong": "red", "error": "red", "no answer": "yellow"}


def run(args: Namespace) -> int:
    if not args.run and args.html:  # In `report --html RUN`, argparse gives RUN to --html.
        args.run, args.html = Path(args.html), ""
    if not args.run:
        raise InputError("Name a run folder: gaia-agent report RUN")
    if args.live:
        from cli import live  # Imported here, because only --live needs a web server.

        return live.run(args)
    stored = read_run(args.run)
    if args.html is not None or args.shareable:
        return _write_page(stored, args)
    if stored.kind not in ("gaia", "extraction"):
        raise InputError(f"This release cannot report a run of kind {stored.kind}. Upgrade it.")
    if not args.json:
        own = scores_of(stored)
        lines = Text("\n").join(describe(row) + _verdicts(row, own) for row in rows_of(stored))
        Console(highlight=False, soft_wrap=True).print(lines)
    if stored.kind == "extraction":
        extraction_summary.show_summary(stored, args.json)
    else:
        show_summary(stored, args.json, in_full=True, by=args.by)
    return 0


def _write_page(stored: Run, args: Namespace) -> int:
    default = "report-shareable.html" if args.shareable else "report.html"
    file = Path(args.html) if args.html else stored.folder / default
    write_output(file, render_page(stored, shareable=args.shareable, by=args.by))
    facts = {"html": str(file)}
    print(json.dumps(summarise(stored, args.by) | facts) if args.json else printable(str(file)))
    if not args.shareable and stored.info.get("task_set") != "sample":
        say(
            "The page holds questions and answers. Those from GAIA may not be reshared. To leave "
            "them out, add --shareable."
        )
    return 0


def describe(row: Row) -> Text:
    """Return a task's line, as `Text` so that Rich does not read brackets in it as markup."""
    detail = ""
    if row.result and row.outcome == "error":
        detail = row.result.error or ""
    elif row.kind != "gaia":
        detail = f"{row.score:.0%} of the values" if row.outcome == "wrong" else ""
    elif row.result and row.outcome != "pending":
        detail = _brief(row.result.answer)
        if row.outcome == "wrong":
            detail += f"  (expected: {_brief(row.task.reference)})"
        elif row.outcome == "right" and not row.right_for_course:
            detail += f"  (the course's scorer needs: {_brief(row.task.reference)})"
    rest = printable(f" {row.task.task_id:<18} {' '.join(detail.splitlines())}")
    return Text.assemble((f"{row.outcome:<9}", _STYLES.get(row.outcome, "dim")), rest.rstrip())


def _verdicts(row: Row, own: dict[Kind, Scores]) -> str:
    """Return the verdicts of a judge or the user's scorer where they differ from GAIA's."""
    scores = {kind: each.by_task.get(row.task.task_id, row.score) for kind, each in own.items()}
    return "".join(
        f"  ({SCORER_TITLES[kind].lower()}: { {0.0: 'wrong', 1.0: 'right'}.get(score, score) })"
        for kind, score in scores.items()
        if score != row.score
    )


def _brief(value: Any) -> str:
    text = str(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
