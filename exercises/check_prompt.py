"""Exercise 3: two prompts were compared fairly, and the write-up matches the runs."""

import pytest

from agent.prompts import BUILT_IN, load_prompt
from eval.report.compare import compare, read_runs


@pytest.fixture
def runs(handed_in):
    return read_runs([handed_in("prompts")])


def test_only_the_prompt_differs(runs):
    pairs = compare(runs)["pairs"]
    assert len(pairs) == 1, "homework/prompts must hold two variants."
    assert pairs[0]["differs"].keys() - {"search_providers"} == {"prompt"}


def test_your_prompt_differs_from_the_baseline_only_where_you_wrote(runs, handed_in, written_up):
    baseline = runs[0].info["config"]["prompt"]
    assert baseline in BUILT_IN, f"Give the first variant one of the prompts {BUILT_IN}."
    mine, theirs = load_prompt(str(handed_in("prompt.yaml"))), dict(load_prompt(baseline))
    differ = {key for key, value in mine if value != theirs[key]}
    unmeant = sorted(differ - written_up("prompt.yaml").keys())
    assert not unmeant, f"{unmeant} differ too. Add `extends: {baseline}`, and run it again."


def test_the_write_up_matches_the_runs(runs, check_write_up):
    check_write_up(compare(runs), "comparison.yaml")
