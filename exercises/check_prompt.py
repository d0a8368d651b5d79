"""Exercise 3: two prompts were compared fairly, and the write-up matches the runs."""

import pytest

from eval.report.compare import compare, read_runs

MIN_TASKS = 10


@pytest.fixture
def comparison(handed_in):
    return compare(read_runs([handed_in("prompts")]))


def test_both_variants_finished_the_same_tasks(comparison):
    assert len(comparison["variants"]) == 2, "homework/prompts must hold two variants."
    assert comparison["tasks"] >= MIN_TASKS, f"Run both on {MIN_TASKS} tasks or more."
    assert not comparison["tasks_left_out"], "Resume the runs."
    assert not comparison["runs_left_out"], "Resume the runs."


def test_only_the_prompt_differs(comparison):
    assert comparison["pairs"][0]["differs"].keys() - {"search_providers"} == {"prompt"}


def test_the_write_up_matches_the_runs(comparison, written_up):
    pair, report = comparison["pairs"][0], written_up("comparison.yaml")
    assert report.get("hypothesis"), "State your `hypothesis`."
    assert report.get("conclusion"), "State your `conclusion`."
    measured = {
        "gained": len(pair["gained"]),
        "lost": len(pair["lost"]),
        "p_value": pytest.approx(pair["p_value"], abs=0.01),
        "significant": pair["p_value"] < 0.05,
    }
    wrong = [name for name, value in measured.items() if report.get(name) != value]
    assert not wrong, f"`gaia-agent compare homework/prompts` does not bear out your {wrong}."
