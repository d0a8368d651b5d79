"""Score an extracted record against its reference. Values are right only if they are equal."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from eval.store.stored_run import Run

Record = dict[str, Any]


def keys_score(answer: Record, reference: Record) -> float:
    """The share of the expected keys that are present. A key whose value is null is present."""
    return len(reference.keys() & answer.keys()) / len(reference)


def values_score(answer: Record, reference: Record) -> float:
    """The share of the present keys whose value is equal."""
    present = reference.keys() & answer.keys()
    return sum(answer[key] == reference[key] for key in present) / max(len(present), 1)


def verdict(value: Any, expected: Any) -> str:
    """Classify a value. A wrong number is worse than a missing one, so they are counted apart."""
    if value == expected:
        return "right"
    if value is None:
        return "missing"
    return "wrong_number" if isinstance(value, int | float) else "wrong_text"


def percentages(run: Run) -> dict[str, float]:
    """Return the mean scores over the documents. A failed or pending document counts as 0."""
    pairs = [(answer or {}, reference) for _, answer, reference in _documents(run)]
    return {
        "correct_keys_percentage": _percent([keys_score(*pair) for pair in pairs]),
        "correct_values_percentage": _percent([values_score(*pair) for pair in pairs]),
    }


def summarise(run: Run) -> dict[str, Any]:
    by_key: dict[str, list[bool]] = defaultdict(list)
    not_null, misses = [], []
    verdicts: Counter[str] = Counter()
    for name, answer, reference in _documents(run):
        for key, expected in reference.items():
            value = (answer or {}).get(key)
            kind = verdict(value, expected) if answer and key in answer else "missing"
            verdicts[kind] += 1
            by_key[key].append(kind == "right")
            if expected is not None:
                not_null.append(kind == "right")
            if answer and kind != "right":
                misses.append({"file": name, "key": key, "value": value, "expected": expected})
    return percentages(run) | {
        "not_null_percentage": _percent(not_null) if not_null else None,
        "documents": len(run.tasks),
        "errors": len(run.results) - len(run.finished),
        "pending": len(run.tasks) - len(run.results),
        "values": verdicts.total(),
        "wrong_numbers": verdicts["wrong_number"],
        "wrong_texts": verdicts["wrong_text"],
        "missing": verdicts["missing"],
        "per_key": {key: _percent(rights) for key, rights in by_key.items()},
        "misses": misses,
        "input_tokens": sum(result.input_tokens for result in run.attempts),
        "output_tokens": sum(result.output_tokens for result in run.attempts),
    }


def _documents(run: Run) -> Iterator[tuple[str, Record | None, Record]]:
    answers = {name: result.answer for name, result in run.results.items()}
    for task in run.tasks:
        yield task.task_id, answers.get(task.task_id), task.reference


def _percent(scores: list[float] | list[bool]) -> float:
    return round(100 * fmean(scores or [0]), 2)
