import json
import random
from itertools import product
from pathlib import Path
from statistics import fmean

import pytest

from cli.main import main
from eval import load_run
from eval.report.compare import compare, read_runs
from eval.report.stats import paired_interval, paired_test
from tests.eval.made_up import case, make_run, scored
from tools import InputError


def test_two_runs_are_paired_task_by_task(tmp_path):
    old = scored(tmp_path / "old", "1100000000", fingerprint={"votes": 1, "model": "m"})
    new = scored(
        tmp_path / "new", "1011111110", fingerprint={"votes": 3, "model": "m"}, provider="x"
    )
    [pair] = compare([old, new])["pairs"]
    assert (pair["difference"], pair["lost"], len(pair["gained"])) == (0.6, ["t2"], 7)
    assert pair["p_value"] == 2 * (1 + 8) / 2**8
    assert pair["differs"] == {"votes": [1, 3], "provider": [None, "x"]}


def test_cost_cache_hits_and_search_providers(tmp_path):
    cached = {"cache_hits": 4, "search_providers": ["brave"]}
    runs = [
        make_run(tmp_path / "a", case("7", "7"), prices={"input": 1, "output": 11}),
        make_run(tmp_path / "b", case("7", "7.0", tool_use=cached)),
    ]
    comparison = compare(runs)
    shown = [(variant["cost"], variant["cache_hits"]) for variant in comparison["variants"]]
    assert shown == [(0.002, 0), (None, 4)]
    assert comparison["pairs"][0]["differs"] == {"search_providers": [[], ["brave"]]}
    assert [compare(runs, name)["pairs"][0]["lost"] for name in ("gaia", "course")] == [[], ["t1"]]


def test_repeats_give_a_mean_a_spread_and_pass_at_k(tmp_path, capsys):
    for position, (name, repeats) in enumerate(
        {"raw": ["1000", "1100", "1110"], "full": ["1111", "1110", "1---"]}.items()
    ):
        for n, marks in enumerate(repeats, 1):
            scored(tmp_path / f"{name}-{n}", marks, variant=name, position=position, repeat=n)
    comparison = compare(read_runs([tmp_path]))
    raw, full = comparison["variants"]
    assert (raw["name"], raw["accuracy"], raw["standard_deviation"]) == ("raw", 0.5, 0.25)
    assert raw["pass_at_k"] == pytest.approx({1: 0.5, 2: 2 / 3, 3: 0.75})
    assert (full["accuracies"], comparison["runs_left_out"]) == (
        [1, 0.75],
        [str(tmp_path / "full-3")],
    )
    assert main(["compare", "."]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "pass@3 Every run raw 3 50.0% 25.0 25\u201375% 50.0% 66.7% 75.0% 25.0%" in shown
    assert "full against raw Difference +37.5 points" in shown


def test_only_the_same_finished_tasks_are_paired(tmp_path):
    a = make_run(tmp_path / "x/run", *[case("oak", "oak")] * 5)
    b = make_run(
        tmp_path / "y/run",
        case("oak", "oak"),
        case("oak", None, error="failed"),
        case("oak", None),
        case("oak", "oak", question="Another?"),
    )
    comparison = compare([a, b])
    assert (comparison["tasks"], comparison["tasks_left_out"]) == (2, 3)
    assert comparison["pairs"][0]["lost"] == ["t2"]
    assert [variant["name"] for variant in comparison["variants"]] == [str(a.folder), str(b.folder)]


def test_runs_without_references_are_compared_on_usage(tmp_path, capsys):
    for name in "ab":
        make_run(tmp_path / name, case(None, "oak"))
    assert main(["compare", "a", "b"]) == 0
    assert "a - - 1,000 unknown" in " ".join(capsys.readouterr().out.split())


def test_what_cannot_be_compared(tmp_path):
    run = scored(tmp_path / "a", "1-")
    for others, words in [
        (read_runs([run.folder])[1:], "two different runs"),
        ([scored(tmp_path / "b", "-1")], "no finished task in common"),
        ([scored(tmp_path / "c", "11", kind="extraction")], "extraction and gaia"),
    ]:
        with pytest.raises(InputError, match=words):
            compare([run, *others])


def test_the_paired_test_at_its_edges():
    assert [paired_test([0]), paired_test([1, -1] * 5), paired_test([-1] * 6)] == [1, 1, 1 / 32]
    assert 0 < paired_test([1] * 700 + [-1] * 900) < 1e-6


def test_with_repeats_the_paired_test_weighs_how_far_each_task_moved():
    thirds = [3, 3, 3, 2, 2, -1, -1, -1, 0]
    sums = [abs(sum(flip)) for flip in product(*((n, -n) for n in thirds))]
    expected = fmean(total >= sum(thirds) for total in sums)
    assert paired_test([n / 3 for n in thirds]) == pytest.approx(expected)


def test_a_prompt_that_differs_is_named(tmp_path):
    old = scored(tmp_path / "old", "1", fingerprint={"prompt": "ab"}, config={"prompt": None})
    new = scored(tmp_path / "new", "1", fingerprint={"prompt": "cd"}, config={"prompt": "my.yaml"})
    differs = compare([old, new])["pairs"][0]["differs"]
    assert differs == {"prompt": ["default (ab)", "my.yaml (cd)"]}


@pytest.mark.parametrize(("tasks", "gain", "loss"), [(20, 0.1, 0.05), (165, 0.15, 0.05)])
def test_the_interval_holds_the_true_difference_95_times_in_100(tasks, gain, loss):
    chance = random.Random(0)
    samples = (
        chance.choices([1, -1, 0], [gain, loss, 1 - gain - loss], k=tasks) for _ in range(2000)
    )
    covered = fmean(low <= gain - loss <= high for low, high in map(paired_interval, samples))
    assert 0.93 < covered < 0.995


def test_report_takes_a_sweep_and_counts_steps(capsys):
    for name, repeat, answers in (("a", 1, "oak elm"), ("a", 2, "oak oak"), ("b", 1, "elm elm")):
        cases = [case("oak", text, steps=[{}] * n) for n, text in enumerate(answers.split(), 2)]
        make_run(Path(f"sweep/{name}-{repeat}"), *cases, variant=name, repeat=repeat)
    assert main(["report", "sweep"]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert shown.count("Steps 5 in all, 2.5 per task, at most 3") == 3
    assert "pass@2 Every run a 2 75.0% 35.4 50\u2013100% 75.0% 100.0% 50.0%" in shown
    assert main(["report", "sweep", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [variant["always_right"] for variant in report["variants"]] == [0.5, 0]
    assert (report["total"], [run["steps"] for run in report["reports"]]) == (6, [5, 5, 5])
    assert list(load_run("sweep/a-1").to_frame().steps) == [2, 3]
    assert main(["report", "sweep", "--html"]) == 0
    assert sorted(file.name for file in Path("sweep").glob("*.*")) == [
        ".gitignore",
        "comparison.html",
    ]
