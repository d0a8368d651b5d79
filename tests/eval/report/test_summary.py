import json

import pytest

from cli.main import main
from eval.report.causes import cause_of, has_content
from eval.report.summary import summarise
from eval.scorers.rows import rows_of
from tests.eval.made_up import case, make_run

PRICES = {"input": 1.0, "output": 11.0}  # So that a case costs $0.002.


@pytest.fixture
def run(tmp_path):
    return make_run(
        tmp_path / "run",
        case("7", "7.0", level="1", file="a.XLSX"),
        case("oak", "oak", level="1", file="b.xlsx", flags=["leak_blocked"]),
        case("7", "7 km", level="2", stopped_by="max_steps"),
        case("oak", "elm", level="2", tool_use={"calls": 3, "failures": 2}, flags=["leak_blocked"]),
        case("oak", "UNKNOWN", level="2"),
        case("oak", "UNKNOWN", level="2", stopped_by="time_limit"),
        case("oak", None, level="10", error="HTTP 400"),
        case("oak", None, level="10"),
        prices=PRICES,
        task_set_size=165,
    )


def test_accuracy_by_level_and_attachment_under_both_scorers(run):
    summary = summarise(run)
    assert (summary["accuracy"], summary["course_accuracy"]) == (2 / 8, 1 / 8)
    assert summary["interval"] == pytest.approx((0.0715, 0.5907), abs=1e-4)
    shown = {
        name: (group["total"], group["correct"], group["course_correct"])
        for name, group in [*summary["by_level"].items(), *summary["by_attachment"].items()]
    }
    assert list(shown) == ["1", "2", "10", "xlsx", "none"]
    assert list(shown.values()) == [(2, 2, 1), (4, 0, 0), (2, 0, 0), (2, 2, 1), (6, 0, 0)]


def test_usage_is_shared_among_the_tasks_that_were_tried(run):
    summary = summarise(run)
    assert summary["per_task"] == pytest.approx({"tokens": 1000, "seconds": 2, "cost": 0.002})
    assert summary["per_correct"] == pytest.approx({"tokens": 3500, "seconds": 7, "cost": 0.007})


def test_each_miss_has_one_cause(run):
    causes = [None, None, "wrong_form", "wrong_content", "gave_up", "limit", "error", None]
    assert list(map(cause_of, rows_of(run))) == causes
    summary = summarise(run)
    assert summary["causes"]["wrong_content"] == {"tasks": 1, "tool_failures": 1, "leak_flags": 1}
    assert (summary["flags"], summary["tool_use"]["failures"]) == ({"leak_blocked": 2}, 2)


CONTENT = [
    ("How far is it?", "about 17 km", "17", True),
    ("How many in 2019?", "In 2019 there were seventeen.", "17", True),
    ("What is the ratio?", "3.14159", "3.14", True),
    ("How many thousand hours?", "17000", "17", True),
    ("Which city?", "The capital is Paris.", "Paris", True),
    ("Which city?", "Sao Paulo", "São Paulo", True),
    ("Which city? Give it without abbreviations.", "St. Petersburg", "Saint Petersburg", True),
    ("What is her surname?", "Ada Quill", "Quill", True),
    ("Which bird?", "a heron", "heron", True),
    ("Is it even?", "False", "No", True),
    ("List them alphabetically.", "oak and ash and elm", "ash, elm, oak", True),
    ("Which trees?", "['oak', 'ash']", "ash, oak", True),
    ("Which trees?", "The trees are oak and ash.", "ash, oak", True),
    ("Which lengths?", "3.0 and 4.0", "3, 4", True),
    ("Who wrote it?", "Dr. Ada Quill", "Ada Quill", True),
    ("Who wrote it?", "Quill, Ada", "Ada Quill", True),
    ("When did it open?", "March 1, 2024", "2024-03-01", True),
    ("When did it open?", "2024-03-01", "March 1, 2024", True),
    ("What share?", "0.25", "25%", True),
    ("What share?", "3/4", "0.75", True),
    ("How many?", "21", "twenty-one", True),
    ("Which bird?", "herons", "heron", True),
    ("Who wrote it?", "William", "Williams", False),
    ("When did it open?", "January 3, 2024", "2024-03-01", False),
    ("What share?", "0.5", "25%", False),
    ("What share?", "1/0", "1", False),
    ("How many?", "170", "17", False),
    ("How many?", "17.4", "17", False),
    ("How many?", "-17", "17", False),
    ("How many?", "16 or 17", "17", False),
    ("How many?", "more than 17", "17", False),
    ("Which state?", "West Virginia", "Virginia", False),
    ("Which city?", "not Paris", "Paris", False),
    ("Which trees?", "oak", "ash, oak", False),
    ("Which offsets?", "-1, 2", "1, 2", False),
    ("In what order did they finish?", "Ann, Bo", "Bo, Ann", False),
    ("Which city?", "", "Paris", False),
]


@pytest.mark.parametrize(("question", "text", "reference", "expected"), CONTENT)
def test_form_is_told_from_content(question, text, reference, expected):
    assert has_content(question, text, reference) is expected


def test_what_each_stage_rescued_and_broke(tmp_path, capsys):
    run = make_run(
        tmp_path,
        case("a, b", "a, b", raw=["a", "b"], stripped="a, b", formatted="a, b"),
        case("5", "5", raw="five", stripped="five", formatted="5"),
        case("3", "3", raw=3.0, stripped="3.0", formatted="3.0"),
        case("The Hague", "Hague", raw="The Hague", stripped="The Hague", formatted="The Hague"),
        case("None", None, error="failed"),
    )
    table = [
        (line["changed"], *line["gaia"].values(), *line["course"].values())
        for line in summarise(run)["stages"]
    ]
    assert table == [
        (0, 2, 0, 0, 1, 0, 0),
        (1, 3, 1, 0, 2, 1, 0),
        (1, 4, 1, 0, 3, 1, 0),
        (2, 3, 0, 1, 3, 1, 1),
    ]
    assert cause_of(rows_of(run)[3]) == "wrong_form"
    assert main(["report", str(tmp_path)]) == 0
    assert "\nCoerce broke: t4\n" in capsys.readouterr().out


def test_the_terminal_shows_it_all(run, capsys):
    assert main(["report", "run"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    for line in (
        "GAIA's scorer 2/8 (25%), 95% interval 7\u201359%",
        "Per right answer 3,500 $0.0070 7.0 s",
        "xlsx 2 100.0% 34\u2013100% 50.0% 9\u201391% 1,000 $0.0020 2.0 s",
        "Wrong content 1 1 1",
        "Coerce 0 2 0 0 1 0 0",
        "This run is partial: 1 of 8 tasks pending.",
        "They count as misses. The finished ones alone score 2/7.",
        "Flags leak blocked (2 tasks)",
        "It covers 8 of the 165 tasks in its set.",
    ):
        assert line in lines


@pytest.mark.parametrize("cases", [[], [case(None, "oak")], [case("oak", None)]])
@pytest.mark.parametrize("command", ["report", "report --html", "export --format csv", "rescore"])
def test_a_run_with_little_in_it_can_be_read(tmp_path, capsys, cases, command):
    make_run(tmp_path / "run", *cases)
    assert main([*command.split(), "run"]) == 0
    capsys.readouterr()
    assert main(["report", "run", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["total"], summary["cost"], summary["per_correct"]) == (len(cases), None, None)
