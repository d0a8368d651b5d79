"""A comparison of runs, as `compare` prints it and as a sweep ends."""

import json
import textwrap
from typing import Any

from cli.display.tables import show_table
from cli.terminal import printable
from eval.report.wording import SELECTED, change, counted, dollars, duration, listed, percent, span

_SCORERS = {
    "gaia": "GAIA's scorer",
    "course": "the course's scorer",
    "function": "your scorer",
    "judge": "a model as judge, so the scores are model-judged",
}


def show_comparison(comparison: dict[str, Any]) -> None:
    variants = comparison["variants"]
    scorer = _SCORERS[comparison["scorer"]]
    measure = scorer if comparison["kind"] == "gaia" else "the share of right values"
    lines = [f"Compared on {counted(comparison['tasks'], 'task')}, by {measure}."]
    if left_out := comparison["tasks_left_out"]:
        lines.append(
            f"This is partial: it leaves out {counted(left_out, 'task')} that some run has "
            "not finished, lacks, or holds in another form."
        )
    if is_selected := comparison["selected_by_references"]:
        lines.append(SELECTED)
    if comparison["runs_left_out"]:
        lines.append(f"Unfinished runs, left out: {', '.join(comparison['runs_left_out'])}")
    for folder, changes in comparison["changes"].items():
        lines += [f"{folder}: {change(noted)}" for noted in changes]
    print("", *map(printable, lines), sep="\n")
    show_table(
        [
            "Variant",
            "Right" if is_selected else "Accuracy",
            "95%",
            "Tokens",
            "Cost",
            "Time",
            "Errors",
            "Cache hits",
        ],
        *(_row(variant, is_selected) for variant in variants),
    )
    if any(len(variant["accuracies"]) > 1 for variant in variants):
        _repeats(variants)
    for pair in comparison["pairs"]:
        _pair(pair, {variant["name"]: variant for variant in variants})
    if comparison["note"]:
        print(f"\n{comparison['note']}")


def _row(variant: dict[str, Any], is_selected: bool) -> list[str]:
    scored = variant["accuracy"] is not None
    instead = [f"{round(variant['right'], 1):g}" if is_selected else "-", "-"]
    return [
        variant["name"],
        *([percent(variant["accuracy"]), span(variant["interval"])] if scored else instead),
        f"{variant['input_tokens'] + variant['output_tokens']:,.0f}",
        dollars(variant["cost"]),
        duration(variant["seconds"]),
        *(f"{round(variant[name], 1):g}" for name in ("errors", "cache_hits")),
    ]


def _repeats(variants: list[dict[str, Any]]) -> None:
    most = max(len(variant["accuracies"]) for variant in variants)
    tries = sorted({1, 2, (most + 1) // 2, most})
    rows = [["Repeats", "Runs", "Mean", "Std dev", "Range", *(f"pass@{k}" for k in tries)]]
    for variant in variants:
        each, deviation = variant["accuracies"], variant["standard_deviation"]
        spread = "-" if deviation is None else f"{deviation * 100:.1f}"
        passes = [percent(variant["pass_at_k"][k]) if k <= len(each) else "-" for k in tries]
        mean, extremes = percent(variant["accuracy"]), span([min(each), max(each)])
        rows.append([variant["name"], str(len(each)), mean, spread, extremes, *passes])
    show_table(*rows)
    print("The first table holds means for one run. pass@k is not an accuracy: it is the share")
    print("of tasks that at least one of k runs gets right.")


def _pair(pair: dict[str, Any], variants: dict[str, Any]) -> None:
    lines = []
    if pair["difference"] is not None:
        low, high = (100 * end for end in pair["interval"])
        verdict = "unlikely to be chance" if pair["p_value"] < 0.05 else "it could be chance"
        points = f"{100 * pair['difference']:+.1f} points"
        lines += [
            ("Difference", f"{points}, 95% interval {low:+.1f} to {high:+.1f}"),
            ("Paired test", f"p = {pair['p_value']:.3g} (exact): {verdict}"),
        ]
    if lines or pair["gained"] or pair["lost"]:
        lines += [("Gained", _ids(pair["gained"])), ("Lost", _ids(pair["lost"]))]
    before, after = (variants[pair[side]]["cost"] for side in ("baseline", "variant"))
    lines.append(("Cost", f"{dollars(before)} -> {dollars(after)}"))
    changes = [
        f"{name}: {' -> '.join(json.dumps(value, ensure_ascii=False) for value in values)}"
        for name, values in pair["differs"].items()
    ]
    lines += [("" if i else "Differs in", text) for i, text in enumerate(changes or ["nothing"])]
    print(printable(f"\n{pair['variant']} against {pair['baseline']}"))
    for name, text in lines:
        start = f"  {name:<13}"
        wrapped = textwrap.wrap(printable(text), 85, break_on_hyphens=False, break_long_words=False)
        print(start + f"\n{' ' * len(start)}".join(wrapped))


def _ids(task_ids: list[str]) -> str:
    return f"{len(task_ids)}: {listed(task_ids)}" if task_ids else "none"
