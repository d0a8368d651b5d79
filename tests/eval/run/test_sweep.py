"""Sweeps and budgets, through the command line in this process."""

import json
import re
from pathlib import Path

import pytest

from agent import AgentConfig
from agent.prompts import load_prompt
from cli.main import main
from eval.run.sweep import read_sweep
from eval.store.run_folder import read_run
from tests.helpers import ROOT, adds_up, final, write_tasks

PRICED = "input_price: 100000\noutput_price: 0\n"  # So that a reply costs $1.


@pytest.fixture
def evaluate(provider, tmp_path):
    provider.script(adds_up)
    write_tasks(tmp_path / "tasks.jsonl", 3)

    def run(settings, *flags):
        Path("settings.yaml").write_text(settings, encoding="utf-8")
        command = ["eval", "tasks.jsonl", "--out", "out", "--config", "settings.yaml"]
        return main([*command, *provider.flags, *flags])

    return run


def test_variants_run_as_siblings_and_end_in_a_comparison(evaluate, provider, capsys):
    provider.script(final("'The answer is 2.'"))
    sweep = "answer_checks: false\nvariants:\n  off: {postprocess: false}\n  on:\n"
    assert evaluate(sweep, "--limit", "1") == 0
    assert "postprocess: false -> true" in capsys.readouterr().out
    assert evaluate(f"repeats: 2\n{sweep}", "--limit", "1", "--json") == 0
    result = json.loads(capsys.readouterr().out)
    assert {path.name for path in Path("out").iterdir()} == {"off-1", "on-1", "off-2", "on-2"}
    assert [variant["accuracies"] for variant in result["variants"]] == [[0, 0], [1, 1]]
    assert (result["total"], result["correct"], len(provider.requests)) == (4, 2, 4)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("variants: {a: {}, b: {max_step: 3}}", "Variant b: Bad setting: max_step"),
        ("variants: {a: {}, b: {prompt: gone.yaml}}", "Variant b: Cannot read gone.yaml"),
        ("variants: {a: {}, ../b: {}}", "cannot name a folder"),
        ("variants: {a: {}, A: {}}", "share the folder"),
        ("variants:\n  a: {max_steps: 1}\n  a: {max_steps: 2}", "a is already set on line 2"),
        ("variants: {a: 3}", "variant a must hold"),
        ("variants: [a, b]", "variants must hold names"),
        ("repeats: 0", "repeats must be"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_paid(
    evaluate, provider, capsys, settings, words
):
    assert (evaluate(settings), provider.requests) == (2, [])
    assert words in capsys.readouterr().err


def test_a_prompt_files_content_is_in_the_fingerprint(evaluate, provider, capsys):
    sweep = "variants: {a: {}, b: {prompt: mine.yaml}}"
    Path("mine.yaml").write_text("no_code: Write code.", encoding="utf-8")
    assert evaluate(sweep, "--limit", "1") == 0
    Path("mine.yaml").write_text("no_code: Write code, please.", encoding="utf-8")
    assert (evaluate(sweep), len(provider.requests)) == (2, 2)
    assert "b-1: the prompt's text has changed" in capsys.readouterr().err


def test_a_budget_pauses_and_counts_earlier_sittings(evaluate, provider, capsys):
    for _ in range(2):
        assert (evaluate(PRICED, "--max-cost", "1.50"), len(provider.requests)) == (1, 2)
        assert "It has cost $2, and --max-cost is 1.5" in capsys.readouterr().err
    assert (evaluate(PRICED, "--token-budget", "24"), len(provider.requests)) == (1, 2)
    assert evaluate(PRICED, "--max-cost", "3", "--json") == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["cost"] == 3


def test_a_budget_covers_a_whole_sweep(evaluate, provider):
    for _ in range(2):
        assert (evaluate(f"{PRICED}repeats: 3", "--max-cost", "4"), len(provider.requests)) == (
            1,
            4,
        )


def test_an_unknown_cost_is_never_shown_as_nothing(evaluate, provider, capsys):
    assert (evaluate("", "--max-cost", "5"), provider.requests) == (2, [])
    assert "input_price" in capsys.readouterr().err
    evaluate("")
    said = capsys.readouterr().err
    assert re.search(r"\[2/3\].*2 right, 0 errors, 24 tokens, cost unknown, [\d.]+ s left", said)
    evaluate(PRICED)  # Prices that come later also apply to what was spent.
    assert read_run(Path("out")).info["prices"] == {"input": 100000, "output": 0}


@pytest.mark.parametrize("name", ["models", "postprocessing", "prompts"])
def test_the_examples_are_valid(name):
    variants = read_sweep(ROOT / "examples" / f"{name}.yaml").variants.values()
    first, second = (AgentConfig.load(None, **settings) for settings in variants)
    assert (load_prompt(first.prompt or "full"), first.model, first.postprocess) != (
        load_prompt(second.prompt or "full"),
        second.model,
        second.postprocess,
    )


def test_a_paused_sweep_counts_the_runs_that_it_did_not_reach(evaluate, capsys):
    assert evaluate("variants: {a: {}, b: {}, c: {}}", "--token-budget", "48", "--json") == 1
    result = json.loads(capsys.readouterr().out)
    assert (result["total"], result["pending"], result["tasks"]) == (9, 5, 1)
    assert result["runs_left_out"] == [str(Path("out/c-1"))]
