"""Print a run's scores, tokens, cost and time."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from cli.display.tables import show_table
from cli.terminal import printable
from eval.report.audit import FINDINGS, audit
from eval.report.causes import CAUSES
from eval.report.stages import STAGES
from eval.report.summary import summarise
from eval.report.wording import (
    SCORER_TITLES,
    caveats,
    counted,
    dollars,
    duration,
    flags,
    listed,
    mean,
    percent,
    span,
)
from eval.store.stored_run import Run

_COUNTS = {
    "no_answer": "gave up",
    "errors": "failed",
    "pending": "pending",
    "without_reference": "without a reference",
}


def report_of(run: Run, by: Sequence[str] = ()) -> dict[str, Any]:
    return summarise(run, by) | {"audit": audit(run)}


def show_summary(run: Run, as_json: bool, *, in_full: bool = False, by: Sequence[str] = ()) -> None:
    summary = report_of(run, by)
    if as_json:
        print(json.dumps(summary))
        return
    _headline(summary)
    if in_full:
        _usage(summary)
        tables = {"Level": summary["by_level"], "Attachment": summary["by_attachment"]}
        for title, groups in (tables | summary["by_column"]).items():
            _groups(title, groups, summary)
        _causes(summary)
        _stages(summary["stages"])
    if notes := caveats(summary):
        print("", *notes, sep="\n")
    if summary["audit"]:
        print("\nWarning: this run's files do not support all of its answers.")
    for name, task_ids in summary["audit"].items():
        print(printable(f"  {FINDINGS[name]}: {listed(task_ids)}"))


def _headline(summary: dict[str, Any]) -> None:
    lines = {"Run": summary["run"], "Model": summary["model"]}
    if agent := summary["agent"]:  # If an agent's model is unknown, "model" holds the agent's name.
        lines["Agent"] = lines.pop("Model") if summary["model"] == agent["name"] else agent["name"]
    titles = {"": "GAIA's scorer", "course_": "Course's scorer"}
    titles |= {f"{kind}_": SCORER_TITLES[kind] for kind in summary["scorers"]}
    if not summary["scored"]:
        lines["Score"] = "none, because these tasks have no reference answers"
    for key, title in titles.items() if summary["scored"] else ():
        lines[title] = f"{summary[f'{key}correct']}/{summary['scored']}"
        if (accuracy := summary[f"{key}accuracy"]) is None:
            lines[title] += ", selected with the references"
        else:
            is_mean = abs(accuracy * summary["scored"] - summary[f"{key}correct"]) > 1e-9
            share = f"mean score {accuracy:.0%}" if is_mean else f"{accuracy:.0%}"
            lines[title] += f" ({share}), 95% interval {span(summary[f'{key}interval'])}"
    for kind, scorer in summary["scorers"].items():
        tokens = f"{scorer['input_tokens'] + scorer['output_tokens']:,} tokens"
        spent = f", {tokens}, cost {dollars(scorer['cost'])}" if kind == "judge" else ""
        lines[kind.capitalize()] = scorer["name"] + spent
    details = [f"{summary[key]} {name}" for key, name in _COUNTS.items() if summary[key]]
    lines["Tasks"] = ", ".join([f"{summary['total']} in all", *details])
    if summary["steps"]:
        per_task = f"{mean(summary['steps_per_task'])} per task, at most {summary['most_steps']}"
        lines["Steps"] = f"{summary['steps']:,} in all, {per_task}"
    cached = f" ({summary['cached_tokens']:,} cached)" if summary["cached_tokens"] else ""
    lines["Tokens"] = f"{summary['input_tokens']:,} in{cached}, {summary['output_tokens']:,} out"
    lines["Cost"] = dollars(summary["cost"])
    lines["Time in tasks"] = duration(summary["seconds"])
    show_table(*lines.items(), left=2)


def _usage(summary: dict[str, Any]) -> None:
    shares = {"Per task": summary["per_task"], "Per right answer": summary["per_correct"]}
    rows = [[name, *_spent(share)] for name, share in shares.items() if share]
    if rows:
        show_table(["", "Tokens", "Cost", "Time"], *rows)


def _spent(share: dict[str, Any] | None) -> list[str]:
    if not share:
        return ["-"] * 3
    return [f"{share['tokens']:,.0f}", dollars(share["cost"]), duration(share["seconds"])]


def _groups(title: str, groups: dict[str, Any], summary: dict[str, Any]) -> None:
    """Print a row per group. A judge or the user's scorer replaces the course scorer's columns."""
    second = {f"{kind}_": SCORER_TITLES[kind] for kind in summary["scorers"]}
    scorers = {"": "GAIA"} | (second or {"course_": "Course"})
    if groups.keys() - {"none"}:
        headings = [text for name in scorers.values() for text in (name, "95%")]
        show_table(
            [title, "Tasks", *headings, "Tokens/task", "Cost", "Time"],
            *(
                [name, group["total"], *_accuracy(group, scorers), *_spent(group["per_task"])]
                for name, group in groups.items()
            ),
        )


def _accuracy(group: dict[str, Any], prefixes: Iterable[str]) -> list[str]:
    cells = []
    for key in prefixes:
        if group[f"{key}accuracy"] is not None:
            cells += [percent(group[f"{key}accuracy"]), span(group[f"{key}interval"])]
        else:
            cells += [f"{group[f'{key}correct']} right" if group["scored"] else "-", "-"]
    return cells


def _causes(summary: dict[str, Any]) -> None:
    if any(counts["tasks"] for counts in summary["causes"].values()):
        show_table(
            ["Cause of a miss", "Tasks", "with a tool failure", "with a leak flag"],
            *([CAUSES[cause], *counts.values()] for cause, counts in summary["causes"].items()),
        )
    tools = summary["tool_use"]
    calls = counted(tools["calls"], "call")
    show_table(
        ["Tools", f"{calls}, {tools['failures']:,} failed, {tools['cache_hits']:,} from the cache"],
        ["Flags", flags(summary["flags"]) or "none"],
        left=2,
    )


def _stages(stages: list[dict[str, Any]]) -> None:
    if not stages:
        return
    raw, *later = stages
    effect = ["rescued", "broke"]
    show_table(
        ["Post-processing", "Changed", "GAIA right", *effect, "Course right", *effect],
        [STAGES["raw"], "", raw["gaia"]["correct"], "", "", raw["course"]["correct"], "", ""],
        *(
            [
                STAGES[line["stage"]],
                line["changed"],
                *line["gaia"].values(),
                *line["course"].values(),
            ]
            for line in later
        ),
    )
    for line in later:
        if line["broken_tasks"]:
            print(printable(f"{STAGES[line['stage']]} broke: {listed(line['broken_tasks'])}"))
