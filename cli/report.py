"""`gaia-agent report`."""

import json
from argparse import Namespace
from typing import Any

from rich.console import Console
from rich.text import Text

from cli.terminal import printable
from eval.report import summarise
from eval.rows import Row, rows_of
from eval.run_folder import Run, read_run

_STYLES = {"right": "green", "wrong": "red", "error": "red", "no answer": "yellow"}


def run(args: Namespace) -> int:
    stored = read_run(args.run)
    rows = rows_of(stored)
    if not args.json:
        console = Console(highlight=False, soft_wrap=True)
        for row in rows:
            console.print(describe(row))
    show_summary(stored, args.json)
    return 0


def describe(row: Row) -> Text:
    """One line for a task. `Text` keeps a model's brackets from being read as markup."""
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


def show_summary(stored: Run, as_json: bool) -> None:
    summary = summarise(stored)
    if as_json:
        print(json.dumps(summary))
        return
    total = summary["total"]
    lines = {"Run": summary["run"], "Model": summary["model"]}
    if summary["correct"] is None:
        lines["Score"] = "none, because these tasks have no reference answers"
    else:
        for name, key in (("GAIA's scorer", "correct"), ("Course's scorer", "course_correct")):
            lines[name] = f"{summary[key]}/{total} ({summary[key] / total:.0%})"
    counts = {
        "no_answer": "gave up",
        "errors": "failed",
        "pending": "pending",
        "without_reference": "without a reference",
    }
    details = [f"{summary[key]} {name}" for key, name in counts.items() if summary[key]]
    lines["Tasks"] = ", ".join([f"{total} in all", *details])
    lines["Tokens"] = f"{summary['input_tokens']:,} in, {summary['output_tokens']:,} out"
    lines["Time in tasks"] = f"{summary['seconds']:,.0f} s"
    print("", *(printable(f"{name:<16} {value}") for name, value in lines.items()), sep="\n")
    if summary["pending"]:
        print("This run is partial: pending tasks count as misses.")
    if summary["note"]:
        print(summary["note"])


def _brief(value: Any) -> str:
    text = str(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
