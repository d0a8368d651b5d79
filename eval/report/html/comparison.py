"""A comparison as a page: accuracy against cost, the tasks that changed, and their traces."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from eval.report import wording
from eval.report.compare import compare, task_scores
from eval.report.html.calls import packed_calls
from eval.report.html.document import check_kind, render
from eval.report.html.tasks import own_verdicts, task_data
from eval.report.settings import changes_in_words, difference_in_words, model_name
from eval.store.stored_run import Run

Figures = dict[str, Any]
# Two markers of the chart overlap if they are closer than this percentage of its width.
_MARKER_WIDTH = 5


def render_comparison(
    runs: Sequence[Run], scorer: str | None = None, *, shareable: bool = False
) -> bytes:
    """Render the page. If `shareable`, omit questions, answers, traces and private settings."""
    comparison = compare(runs, scorer)
    check_kind(runs[0])
    by_folder = {str(run.folder): run for run in runs}
    groups = [[by_folder[name] for name in variant["runs"]] for variant in comparison["variants"]]
    variants = [
        variant
        | {
            "name": _short(variant["name"]),
            "letter": ascii_uppercase[number % 26],
            "model": model_name(group[0].info.get("model")),
        }
        for number, (variant, group) in enumerate(zip(comparison["variants"], groups, strict=True))
    ]
    names = [{key: variant[key] for key in ("name", "letter")} for variant in variants]
    homes = {run.folder.resolve().parent.name for run in runs}
    return render(
        "comparison.html",
        ["comparison.css", "comparison.js"],
        _changed_tasks(comparison, groups, shareable) | {"variants": names},
        shareable=shareable,
        name=", ".join(sorted(homes)),
        comparison=comparison,
        variants=variants,
        caveats=_caveats(comparison | {"variants": variants}, shareable),
        chart=_chart(variants) if variants[0]["accuracy"] is not None else None,
        differences=[
            [difference_in_words(*entry, shareable=shareable) for entry in pair["differs"].items()]
            for pair in comparison["pairs"]
        ],
    )


def _changed_tasks(comparison: Figures, groups: list[list[Run]], shareable: bool) -> dict[str, Any]:
    """Return each task that some variant gained or lost, with its try in every run."""
    changes: list[dict[str, str]] = [{}]  # The baseline has none.
    for pair in comparison["pairs"]:
        changes.append({key: change for change in ("gained", "lost") for key in pair[change]})
    ids = [task.task_id for task in groups[0][0].tasks if any(task.task_id in c for c in changes)]
    sides: dict[str, list[Any]] = {
        key: [{"change": change.get(key), "tries": []} for change in changes] for key in ids
    }
    parts: dict[str, Run] = {}
    for number, group in enumerate(groups):
        for run in (run.only(ids) for run in group):
            scores, verdicts = task_scores(run, comparison["scorer"]), own_verdicts(run)
            for task, part in run.by_task():
                parts[key := str(len(parts))] = part
                data = task_data(part, verdicts[task.task_id], shareable=shareable)
                data |= {"key": key, "score": scores[task.task_id]}
                sides[task.task_id][number]["tries"].append(data)
    tasks = [{"id": key, "sides": sides[key]} for key in ids]
    return {"tasks": tasks} | ({} if shareable else packed_calls(parts))


def _caveats(comparison: Figures, shareable: bool) -> list[str]:
    changes = {
        _short(folder): changes_in_words(notes, shareable)
        for folder, notes in comparison["changes"].items()
    }
    left_out = list(map(_short, comparison["runs_left_out"]))
    notes = wording.comparison_caveats(comparison | {"changes": changes, "runs_left_out": left_out})
    return [*notes, comparison["note"]] if comparison["note"] else notes


def _chart(variants: list[Figures]) -> dict[str, Any]:
    """Place the variants by their cost or, if that tells nothing, by their tokens or their time."""
    costs = [variant["cost"] for variant in variants]
    tokens = [variant["input_tokens"] + variant["output_tokens"] for variant in variants]
    show: Callable[[float], str]
    if None not in costs and any(costs):
        measure, why, amounts, show = "cost", "", costs, wording.dollars
    elif any(tokens):
        why = ", since not every variant has prices" if None in costs else ""
        measure, amounts, show = "tokens", tokens, wording.rounded
    else:
        why, amounts = ", since no tokens were counted", [v["seconds"] for v in variants]
        measure, show = "time", wording.duration
    step = _round_step(1.1 * (max(amounts) or 1) / 4)
    lefts = [25 * amount / step for amount in amounts]
    points = []
    for number, left in enumerate(lefts):
        near = [other for other, at in enumerate(lefts) if abs(at - left) < _MARKER_WIDTH]
        near.sort(key=lefts.__getitem__)
        shift = near.index(number) - (len(near) - 1) / 2
        points.append({"left": round(left, 2), "shift": shift, "text": show(amounts[number])})
    ticks = [(25 * count, show(count * step)) for count in range(5)]
    return {"measure": measure, "why": why, "points": points, "ticks": ticks}


def _round_step(at_least: float) -> float:
    """The smallest round number, such as 0.02 or 300, that is at least this large."""
    power: float = 10 ** math.floor(math.log10(at_least))
    return next(size * power for size in (1, 1.5, 2, 3, 4, 5, 8, 10) if size * power >= at_least)


def _short(name: str) -> str:
    """A variant's name, or the end of a run's path, whose start may name its user."""
    return "/".join(Path(name).parts[-2:])
