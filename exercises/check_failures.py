"""Exercise 4: three misses are explained, with evidence from their traces."""

from pathlib import Path

import pytest

from eval.report.causes import CAUSES, cause_of
from eval.scorers.rows import rows_of
from eval.store.run_folder import read_run

MIN_MISSES = 3
MIN_QUOTE_CHARS = 10


@pytest.fixture
def study(written_up):
    study = written_up("failures.yaml")
    assert study.get("run"), "Name the run's folder after `run:`."
    assert study.get("misses"), "List the tasks under `misses:`."
    return study


def test_each_task_is_a_miss_with_a_cause_and_a_fix(study):
    missed = {row.task.task_id for row in rows_of(read_run(Path(study["run"]))) if cause_of(row)}
    chosen = {str(miss["task"]) for miss in study["misses"]}
    assert len(chosen) >= MIN_MISSES, f"Explain {MIN_MISSES} different tasks."
    assert chosen <= missed, f"The run did not miss {sorted(chosen - missed)}."
    for miss in study["misses"]:
        assert miss.get("cause") in CAUSES, f"A cause is one of {list(CAUSES)}."
        assert miss.get("fix"), f"Propose a fix for {miss['task']}."


def test_each_quote_is_from_that_tasks_trace(study):
    run = read_run(Path(study["run"]))
    for miss in study["misses"]:
        result = run.results.get(str(miss["task"]))
        assert result, f"The run has no result for {miss['task']}."
        parts = ("reply", "observation", "error")
        texts = [result.error, *(step.get(part) for step in run.steps(result) for part in parts)]
        quote = " ".join(str(miss.get("evidence", "")).split())
        assert len(quote) >= MIN_QUOTE_CHARS, f"Quote {MIN_QUOTE_CHARS} characters or more."
        quoted = any(quote in " ".join(text.split()) for text in texts if text)
        assert quoted, f"The trace of {miss['task']} does not hold {quote!r}."
