"""Exercise 4: three misses are explained, with evidence from their traces."""

from pathlib import Path

import pytest

from eval.report.causes import CAUSES, cause_of
from eval.rows import rows_of
from eval.run_folder import read_run

MIN_MISSES = 3
MIN_QUOTE_CHARS = 10


@pytest.fixture
def study(written_up):
    return written_up("failures.yaml")


def test_each_task_is_a_miss_with_a_cause_and_a_fix(study):
    missed = {row.task.task_id for row in rows_of(read_run(Path(study["run"]))) if cause_of(row)}
    chosen = {str(miss["task"]) for miss in study["misses"]}
    assert len(chosen) >= MIN_MISSES
    assert chosen <= missed
    for miss in study["misses"]:
        assert miss.get("cause") in CAUSES
        assert miss.get("fix")


def test_each_quote_is_from_that_tasks_trace(study):
    run = read_run(Path(study["run"]))
    for miss in study["misses"]:
        result = run.results[str(miss["task"])]
        parts = ("reply", "observation", "error")
        texts = [result.error, *(step.get(part) for step in run.steps(result) for part in parts)]
        quote = " ".join(str(miss.get("evidence", "")).split())
        assert len(quote) >= MIN_QUOTE_CHARS
        assert any(quote in " ".join(text.split()) for text in texts if text), miss["task"]
