"""The scores of an extraction run, as `eval-extraction` and `report` print them."""

import json

from rich.cells import set_cell_size

from cli.terminal import printable
from eval.scorers.extraction import summarise
from eval.store.stored_run import Run

MAX_MISSES = 30


def show_summary(run: Run, as_json: bool) -> None:
    summary = summarise(run)
    if as_json:
        print(json.dumps(summary, ensure_ascii=False))
        return
    misses = [
        f"  {miss['file']}  {miss['key']}: {_shown(miss['value'])}, "
        f"expected {_shown(miss['expected'])}"
        for miss in summary["misses"]
    ]
    if len(misses) > MAX_MISSES:
        misses[MAX_MISSES:] = [f"  and {len(misses) - MAX_MISSES} more, which --json lists"]
    rows = {
        "Documents": "{documents} ({errors} failed, {pending} pending)".format_map(summary),
        "Keys present": _percent(summary["correct_keys_percentage"]),
        "Values right": _percent(summary["correct_values_percentage"]),
        "Right where not null": _percent(summary["not_null_percentage"]),
        "Wrong numbers": "{wrong_numbers} of {values} values".format_map(summary),
        "Wrong text": summary["wrong_texts"],
        "Missing": summary["missing"],
    }
    if run.info.get("model"):
        rows["Tokens"] = "{input_tokens:,} in, {output_tokens:,} out".format_map(summary)
    by_key = [f"  {set_cell_size(k, 26)}{_percent(v):>7}" for k, v in summary["per_key"].items()]
    lines = ["", "By key", *by_key, *(["", "Misses", *misses] if misses else []), ""]
    print(printable("\n".join(lines + [f"{name:<22}{text}" for name, text in rows.items()])))


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}%"


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
