import csv
import json
from pathlib import Path

import pytest

from eval.run.extraction import load_reports
from eval.scorers.extraction import keys_score, values_score
from tests.helpers import cli
from tests.tools.finance.reports import QUARTERLY, QUARTERLY_RECORD, TANSHIN, TANSHIN_RECORD, pdf
from tools.base.errors import InputError
from tools.finance.storage import file_at


def write_truth(name, references):
    rows = [{"file_name": file, "ground_truth": each} for file, each in references.items()]
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        if name.endswith(".json"):
            json.dump(rows, file)
        elif name.endswith(".jsonl"):
            file.writelines(f"{json.dumps(row)}\n" for row in rows)
        elif name.endswith(".csv"):
            cells = [(key, json.dumps(each)) for key, each in references.items()]
            csv.writer(file).writerows([("file_name", "ground_truth"), *cells])
        else:
            file.write("file_name\tground_truth\n")
            file.writelines(f"{key}\t{json.dumps(each)}\n" for key, each in references.items())
    return Path(name)


@pytest.mark.parametrize("suffix", ["tsv", "csv", "json", "jsonl"])
def test_each_form_of_truth_file(suffix):
    references = {pdf(*TANSHIN).name: TANSHIN_RECORD, "other.pdf": QUARTERLY_RECORD}
    tasks = load_reports(write_truth(f"truth.{suffix}", references), file_at("."), Path())
    assert {task.task_id: task.reference for task in tasks} == references


def test_stray_spaces_and_nan_in_a_reference_are_forgiven():
    typed = {"決算期": " 2026年3月期\xa0第3四半期", "売上高 ": "12", "販管費": float("nan")}
    (task,) = load_reports(
        write_truth("t.jsonl", {pdf(*TANSHIN).name: typed}), file_at("."), Path()
    )
    assert task.reference == {"決算期": "2026年3月期 第3四半期", "売上高": 12, "販管費": None}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file_name\tanswer\na.pdf\t{}", "both needed"),
        ("file_name\tground_truth\na.pdf\t{oops", "row 2: ground_truth is not JSON"),
        ("file_name\tground_truth\na.pdf\t[1]", "must be a JSON object"),
        ('file_name\tground_truth\na.pdf\t{"a": 1}\na.pdf\t{"a": 2}', "listed twice"),
        ('file_name\tground_truth\na.pdf\t{"a": 1}', "--pdfs"),
    ],
)
def test_a_bad_truth_file_names_the_fault(text, message):
    Path("truth.tsv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_reports(Path("truth.tsv"), file_at("."), Path())


def test_values_are_scored_among_the_keys_that_are_present():
    answer, reference = {"a": 1, "b": None, "x": 0}, {"a": 1, "b": 2, "c": 3, "d": 4}
    assert (keys_score(answer, reference), values_score(answer, reference)) == (0.5, 0.5)


@pytest.mark.slow
def test_a_failed_document_counts_as_zero_and_wrong_numbers_stand_apart():
    pdf(*TANSHIN, name="a.pdf")
    pdf(*QUARTERLY, name="b.pdf")
    Path("c.pdf").write_bytes(b"broken")
    off = QUARTERLY_RECORD | {"売上高": 1, "固定資産合計": 2, "会社名": "Other", "売上原価": None}
    truth = write_truth("t.tsv", {"a.pdf": TANSHIN_RECORD, "b.pdf": off, "c.pdf": TANSHIN_RECORD})
    summary = json.loads(cli("eval-extraction", truth, "--out", "run", "--json").stdout)
    assert summary["correct_keys_percentage"] == 66.67
    assert summary["correct_values_percentage"] == round(100 * (1 + 12 / 16 + 0) / 3, 2)
    assert summary["not_null_percentage"] == round(100 * (16 + 8) / (16 + 11 + 16), 2)
    counts = [summary[key] for key in ("errors", "wrong_numbers", "wrong_texts", "missing")]
    assert counts == [1, 2, 1, 17]
    assert summary["per_key"]["売上高"] == 33.33
    assert "b.pdf  売上高: 1461.7, expected 1" in cli("report", "run").stdout

    pdf(*TANSHIN, name="c.pdf")
    resumed = cli("eval-extraction", truth, "--out", "run", "--json")
    assert "1 of 3" in resumed.stderr
    assert json.loads(resumed.stdout)["correct_keys_percentage"] == 100


@pytest.mark.slow
def test_variants_run_side_by_side_and_are_compared(provider):
    provider.script("| a table |", json.dumps({"売上高": {"value": 8412930, "page": 4}}))
    truth = write_truth("t.jsonl", {pdf(*TANSHIN).name: TANSHIN_RECORD})
    Path("brief.yaml").write_text("table: Be brief. $pages", encoding="utf-8")
    Path("sweep.yaml").write_text(
        "variants:\n  rules: {method: rules}\n  brief: {method: model, prompts: brief.yaml}",
        encoding="utf-8",
    )
    result = cli("eval-extraction", truth, "--config", "sweep.yaml", "--out", "s", *provider.flags)
    assert result.returncode == 0, result.stderr
    assert "Be brief." in str(provider.requests[0])
    brief = json.loads(cli("report", "s/brief-1", "--json").stdout)
    assert (brief["correct_values_percentage"], brief["input_tokens"]) == (6.25, 20)
    compared = cli("compare", "s/rules-1", "s/brief-1").stdout
    assert "100.0" in compared
    assert "6.2" in compared
