import csv
import json
from pathlib import Path

import openpyxl
import pytest

from cli.main import main
from eval.report.export import leaderboard_problems
from tests.eval.made_up import case, make_run
from tests.makers import libreoffice

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1"]


def lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def test_the_leaderboards_file(tmp_path, capsys):
    make_run(
        tmp_path / "run",
        case(None, "007\u2028", level="1", steps=[{"reply": "I look."}, {"reply": "I see."}]),
        case(None, "UNKNOWN", level="2"),
        case(None, None, level="2", error="HTTP 500"),
        case(None, None),
        split="validation",
    )
    assert main(["export", "run"]) == 0
    answers = ["007\u2028", "", "", ""]
    expected = [{"task_id": f"t{n}", "model_answer": text} for n, text in enumerate(answers, 1)]
    assert lines("run/leaderboard.jsonl") == expected
    said = capsys.readouterr().err
    for words in ("2 tasks pending or failed", "only GAIA's test split", "has 1, 2, 0, and 1 of"):
        assert words in said
    main(["export", "run", "--traces", "--out", "with.jsonl"])
    assert lines("with.jsonl")[0]["reasoning_trace"] == "I look.\n\nI see."


def test_the_dummy_row_counts_towards_the_leaderboards_rows(tmp_path):
    cases = [case(None, None, level=level) for level in "1" * 92 + "2" * 159 + "3" * 49]
    run = make_run(tmp_path / "run", *cases, split="test", placeholders={"0-0-0-0-0": "1"})
    assert leaderboard_problems(run) == []
    main(["export", "run"])
    assert lines("run/leaderboard.jsonl")[300] == {"task_id": "0-0-0-0-0", "model_answer": ""}
    run.tasks[0] = run.tasks[1]
    assert leaderboard_problems(run) == ["It takes each id once, and this repeats t2."]


@pytest.mark.slow
def test_text_stays_text_in_csv(tmp_path):
    texts = ["007", "1.50", "-5", 'a, "b"\nc', "日本"]
    make_run(tmp_path / "run", *(case("007", text) for text in texts + FORMULAS))
    assert main(["export", "run", "--out", "run.csv"]) == 0
    with Path("run.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["answer"] for row in rows] == texts + [f"'{text}" for text in FORMULAS]
    assert (rows[0]["outcome"], rows[1]["cause"]) == ("right", "wrong_content")
    sheet = openpyxl.load_workbook(libreoffice(tmp_path / "run.csv", "xlsx")).active
    assert "f" not in {cell.data_type for row in sheet.rows for cell in row}


def test_a_runs_own_files_are_never_overwritten(tmp_path, capsys):
    make_run(tmp_path / "run", case("oak", "oak"))
    for out in ("run/results.jsonl", "run", "nowhere/out.csv"):
        assert main(["export", "run", "--out", out]) == 2
    assert lines("run/results.jsonl")[0]["answer"] == "oak"
