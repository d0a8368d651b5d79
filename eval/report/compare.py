"""Compare variants task by task. The first is the baseline."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, cast, get_args

from eval.report.settings import changes_of, without_secrets
from eval.report.stats import paired_interval, paired_test, pass_at_k, wilson
from eval.report.summary import summarise, tool_use, usage
from eval.scorers.kinds import FIGURES
from eval.scorers.rows import rows_of
from eval.store.run_folder import is_run, read_run
from eval.store.stored_run import Run
from eval.store.verdicts import Kind, scores_of, to_score
from eval.tasks.task import SAMPLE_NOTE
from tools.base.errors import InputError

_SUMMED = (
    "total",
    "correct",
    "course_correct",
    "errors",
    "pending",
    "input_tokens",
    "output_tokens",
    "cost",
)
_NO_ACCURACY: dict[str, Any] = {"accuracies": [], "pass_at_k": {}}
_NO_ACCURACY |= dict.fromkeys(("accuracy", "interval", "standard_deviation", "always_right"))


@dataclass(frozen=True)
class Variant:
    """The repeats of one variant, cut down to the tasks that are compared."""

    name: str
    runs: list[Run]
    scorer: str

    @cached_property
    def scores(self) -> dict[str, list[float]]:
        """Each task that has a reference, with its score in each repeat."""
        scores = defaultdict(list)
        for run in self.runs:
            for key, score in task_scores(run, self.scorer).items():
                scores[key].append(score)
        return scores

    @property
    def conditions(self) -> dict[str, Any]:
        """The variant's settings, and anything else that may have affected its answers."""
        info = self.runs[0].info
        searched = {name for run in self.runs for name in tool_use(run)["search_providers"]}
        return {
            **info.get("fingerprint", {}),
            **{name: info.get(name) for name in ("provider", "version", "sandbox", "rescored")},
            **{kind: own.scorer for kind, own in scores_of(self.runs[0]).items()},
            "search_providers": sorted(searched),
        }


def read_runs(folders: Sequence[Path]) -> list[Run]:
    """The runs in `folders`, where a sweep's folder stands for the runs inside it."""
    runs: dict[Path, Run] = {}
    for folder in folders:
        inside = [] if is_run(folder) else sorted(folder.glob("*/run.json"))
        found = [read_run(path.parent) for path in inside] or [read_run(folder)]
        found.sort(key=lambda run: (run.info.get("position", 0), run.info.get("repeat", 1)))
        runs |= {run.folder.resolve(): run for run in found}
    return list(runs.values())


def compare(runs: Sequence[Run], scorer: str | None = None) -> dict[str, Any]:
    """Each variant's figures, and each later variant's difference from the first.

    The default `scorer` is the function or the judge that all the runs used, or else GAIA's.
    """
    if len(runs) < 2:
        raise InputError("A comparison needs two different runs, or a sweep's folder.")
    if len(kinds := {run.kind for run in runs}) > 1:
        raise InputError(f"Runs of kind {' and '.join(sorted(kinds))} cannot be compared.")
    if scorer == "course" and kinds != {"gaia"}:
        raise InputError(f"The course's scorer cannot score a run of kind {runs[0].kind}.")
    begun = [run for run in runs if run.results]
    groups = _repeats(begun)
    task_ids = _shared_tasks(groups) if len(begun) > 1 else set()
    scorer = scorer or _shared_scorer(begun)
    task_ids -= {key for run in begun for key in _unscored(run, scorer)}
    if not task_ids:
        raise InputError("These runs have no finished task in common, so none can be paired.")
    variants = [
        Variant(name, [run.only(task_ids) for run in group if task_ids <= set(run.results)], scorer)
        for name, group in groups.items()
    ]
    used = {run.folder for variant in variants for run in variant.runs}
    figures = [_figures(variant) for variant in variants]
    pairs = [_pair(variants[0], variant) for variant in variants[1:]]
    if is_selected := any(run.is_selected_by_references for run in begun):
        figures = [variant | _NO_ACCURACY for variant in figures]
        pairs = [pair | dict.fromkeys(("difference", "interval", "p_value")) for pair in pairs]
    return {
        "selected_by_references": is_selected,
        "kind": runs[0].kind,
        "scorer": scorer,
        "tasks": len(task_ids),
        "tasks_left_out": len({task.task_id for run in runs for task in run.tasks} - task_ids),
        "runs_left_out": [str(run.folder) for run in runs if run.folder not in used],
        "variants": figures,
        "pairs": pairs,
        "changes": {str(run.folder): changes_of(run.info) for run in runs if "changes" in run.info},
        "note": SAMPLE_NOTE if runs[0].is_of_the_sample else None,
    }


def totals(runs: Sequence[Run]) -> dict[str, Any]:
    """The figures of a sweep as a whole, under the names that a single run gives them."""
    if len({run.kind for run in runs}) > 1:
        return {}
    if runs[0].kind in FIGURES:
        return _combined(fmean, [FIGURES[runs[0].kind](run) for run in runs])
    summaries = ({name: summary[name] for name in _SUMMED} for summary in map(summarise, runs))
    return _combined(sum, list(summaries))


def task_scores(run: Run, scorer: str) -> dict[str, float]:
    """Return the score of each task that has a reference."""
    for kind, own in scores_of(run).items():
        if kind == scorer:
            return own.by_task
    rows = (row for row in rows_of(run) if row.task.reference is not None)
    return {
        row.task.task_id: float(row.right_for_course if scorer == "course" else row.score)
        for row in rows
    }


def _shared_scorer(runs: Sequence[Run]) -> str:
    """Return the kind of scorer that all the runs used, in the same version, or else `gaia`.

    Runs with no answers are ignored, since they score 0 under any scorer.
    """
    used = [scores_of(run) for run in runs if to_score(run)]
    for kind in get_args(Kind):
        versions = {own[kind].version if kind in own else None for own in used}
        if len(versions) == 1 and None not in versions:
            return str(kind)
    return "gaia"


def _unscored(run: Run, scorer: str) -> list[str]:
    if scorer not in get_args(Kind) or not to_score(run):
        return []
    if (own := scores_of(run).get(cast(Kind, scorer))) is None:
        raise InputError(f"No {scorer} has scored {run.folder}.")
    return own.unscored


def _repeats(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """Group runs by variant name. A run that is not part of a sweep is a variant of its own."""
    groups = defaultdict(list)
    for run in runs:
        folder, variant = run.folder.resolve(), run.info.get("variant")
        groups[folder.parent, variant or folder.name, bool(variant)].append(run)
    names = [name for _, name, _ in groups]
    return {
        name if names.count(name) == 1 else str(group[0].folder): group
        for name, group in zip(names, groups.values(), strict=True)
    }


def _shared_tasks(groups: dict[str, list[Run]]) -> set[str]:
    """Return the tasks that are the same in all runs, and done in each variant's fullest run."""
    fullest = [max((set(run.results) for run in group), key=len) for group in groups.values()]
    first, *others = (
        {task.task_id: (task.question, task.reference) for task in run.tasks}
        for group in groups.values()
        for run in group
    )
    return {
        key
        for key in set.intersection(*fullest)
        if key in first and all(tasks.get(key, first[key]) == first[key] for tasks in others)
    }


def _figures(variant: Variant) -> dict[str, Any]:
    """Return a variant's accuracy and usage. Usage is the mean over its runs."""
    runs, scores = variant.runs, list(variant.scores.values())
    accuracies = [fmean(run) for run in zip(*scores, strict=True)]
    right = [task.count(1) for task in scores]
    return {
        "name": variant.name,
        "runs": [str(run.folder) for run in runs],
        "agent": runs[0].info.get("agent"),
        "right": sum(right) / len(runs),
        "accuracy": fmean(accuracies) if scores else None,
        # Repeats of a task are not independent, so they do not count as more tasks.
        "interval": wilson(fmean(accuracies) * len(scores), len(scores)) if scores else None,
        "accuracies": accuracies,
        "standard_deviation": stdev(accuracies) if len(accuracies) > 1 else None,
        "pass_at_k": {
            k: fmean(pass_at_k(count, len(runs), k) for count in right)
            for k in range(1, len(accuracies) + 1)
        },
        "always_right": fmean(count == len(runs) for count in right) if scores else None,
        **_combined(fmean, [_of_one_run(run) for run in runs]),
    }


def _of_one_run(run: Run) -> dict[str, Any]:
    tools = tool_use(run)
    return {
        **(FIGURES[run.kind](run) if run.kind in FIGURES else {}),
        **usage(run),
        "steps": sum(run.step_counts().values()),
        "errors": len(run.results) - len(run.finished),
        "tool_failures": tools["failures"],
        "cache_hits": tools["cache_hits"],
    }


def _combined(combine: Callable[[Any], float], runs: list[dict[str, Any]]) -> dict[str, Any]:
    """Combine each figure over the runs. It is unknown if it is unknown for any of them."""
    columns = {name: [run[name] for run in runs] for name in runs[0]}
    return {name: None if None in values else combine(values) for name, values in columns.items()}


def _pair(baseline: Variant, variant: Variant) -> dict[str, Any]:
    changes = {
        key: round(fmean(variant.scores[key]) - fmean(scores), 12)
        for key, scores in baseline.scores.items()
    }
    gained = [key for key, change in changes.items() if change > 0]
    lost = [key for key, change in changes.items() if change < 0]
    return {
        "baseline": baseline.name,
        "variant": variant.name,
        "difference": fmean(changes.values()) if changes else None,
        "interval": paired_interval(list(changes.values())) if changes else None,
        "p_value": paired_test(list(changes.values())) if changes else None,
        "gained": gained,
        "lost": lost,
        "differs": _differences(baseline, variant),
    }


def _differences(baseline: Variant, variant: Variant) -> dict[str, list[Any]]:
    before, after = baseline.conditions, variant.conditions
    differs = {
        name: [without_secrets(name, side.get(name)) for side in (before, after)]
        for name in before | after
        if before.get(name) != after.get(name)
    }
    # Between two different agents, compare only the settings that both have.
    if "agent" in differs:
        shared = (before.keys() & after.keys() | {"agent"}) - {"agent_files", "agent_helpers"}
        differs = {name: values for name, values in differs.items() if name in shared}
    if "prompt" in differs:  # The fingerprint holds only a digest of its text.
        names = (side.runs[0].info.get("config", {}).get("prompt") for side in (baseline, variant))
        differs["prompt"] = [
            f"{name or 'default'} ({digest})"
            for name, digest in zip(names, differs["prompt"], strict=True)
        ]
    return differs
