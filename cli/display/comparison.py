"""A comparison of runs, as `compare` prints it and as a sweep ends."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

from cli.display.tables import show_table
from cli.terminal import printable, say
from eval.report import wording
from eval.report.compare import compare, totals
from eval.report.wording import dollars, duration, listed, mean, percent, span
from eval.store.stored_run import Run
from tools.base.errors import InputError


def show_sweep(runs: Sequence[Run], as_json: bool, **more: Any) -> None:
    """Print the comparison of a sweep's runs. As JSON it also has their totals, and `more`."""
    try:
        comparison = compare(runs)
    except InputError as error:
        comparison = {}
        say(f"Too little is finished for a comparison. {error}")
    if as_json:
        print(json.dumps(totals(runs) | comparison | more))
    elif comparison:
        show_comparison(comparison)


def show_comparison(comparison: dict[str, Any]) -> None:
    variants = comparison["variants"]
    is_selected = comparison["selected_by_references"]
    lines = [wording.compared_on(comparison), *wording.comparison_caveats(comparison)]
    print("", *map(printable, lines), sep="\n")
    score = "Right" if is_selected else "Accuracy"
    show_table(
        ["Variant", score, "95%", "Tokens", "Cost", "Time", "Errors", "Cache hits", "Steps"],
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
    instead = [mean(variant["right"]) if is_selected else "-", "-"]
    return [
        variant["name"],
        *([percent(variant["accuracy"]), span(variant["interval"])] if scored else instead),
        f"{variant['input_tokens'] + variant['output_tokens']:,.0f}",
        dollars(variant["cost"]),
        duration(variant["seconds"]),
        *(mean(variant[name]) for name in ("errors", "cache_hits", "steps")),
    ]


def _repeats(variants: list[dict[str, Any]]) -> None:
    most = max(len(variant["accuracies"]) for variant in variants)
    tries = sorted({1, 2, (most + 1) // 2, most})
    rows = [
        ["Repeats", "Runs", "Mean", "Std dev", "Range", *(f"pass@{k}" for k in tries), "Every run"]
    ]
    for variant in variants:
        accuracies, deviation = variant["accuracies"], variant["standard_deviation"]
        spread = "-" if deviation is None else f"{deviation * 100:.1f}"
        passes = [percent(variant["pass_at_k"][k]) if k <= len(accuracies) else "-" for k in tries]
        accuracy, extremes = percent(variant["accuracy"]), span([min(accuracies), max(accuracies)])
        always = percent(variant["always_right"])
        rows.append(
            [variant["name"], str(len(accuracies)), accuracy, spread, extremes, *passes, always]
        )
    show_table(*rows)
    print(textwrap.fill(f"The first table holds means for one run. {wording.REPEATS}", 90))


def _pair(pair: dict[str, Any], variants: dict[str, Any]) -> None:
    lines = []
    if pair["difference"] is not None:
        difference = f"{wording.points(pair['difference'])} points"
        lines += [
            ("Difference", f"{difference}, {wording.points_interval(pair['interval'])}"),
            ("Paired test", wording.paired_test(pair["p_value"])),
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
