"""The user's scorer, a judge, and reruns."""

import json
import re
from pathlib import Path

import pytest

from cli.main import main
from eval import evaluate, load_run
from eval.report.compare import compare
from eval.report.html.page import render_page
from eval.scorers.judge import read_verdict
from tests.helpers import refusal
from tools import InputError

CITIES = {"Norway": "Oslo", "Peru": "Lima", "Kenya": "Nairobi"}
TASKS = [
    {"id": land, "question": land, "answer": city, "side": "west" if land == "Peru" else "east"}
    for land, city in CITIES.items()
]


def mine(question):
    return {"Norway": "Oslo", "Peru": "Lima in Peru", "Kenya": "Mombasa"}[question]


def judges(request):
    case = json.loads(request["messages"][-1]["content"])
    return (
        f"A reason.\nVERDICT: {'correct' if case['reference'] in case['answer'] else 'incorrect'}"
    )


@pytest.fixture
def judged(provider):
    provider.script(judges)
    settings = {"judge_model": "j", "judge_base_url": provider.url, "judge_api_key": "judge-key"}
    return settings | {"judge_input_price": 1000, "judge_output_price": 0}


def shown(capsys, *args):
    capsys.readouterr()
    assert main(list(args)) == 0
    return capsys.readouterr().out


def test_a_judges_verdicts_are_kept_paid_once_and_labelled(provider, judged, capsys):
    evaluate(TASKS, agent=mine, out="run")
    for _ in range(2):
        summary = evaluate(TASKS, agent=mine, config=judged, out="run").summary()
    assert (summary["correct"], summary["judge_correct"], len(provider.requests)) == (1, 2, 3)
    assert summary["scorers"]["judge"]["cost"] == pytest.approx(0.03)
    assert provider.headers[0]["Authorization"] == "Bearer judge-key"
    assert not any(b"judge-key" in file.read_bytes() for file in Path("run").rglob("*.json*"))
    assert list(load_run("run").to_frame().judge_score) == [1, 1, 0]
    report = shown(capsys, "report", "run", "--by", "Side")
    assert re.search(r"Model-judged +2/3", report)
    assert re.search(r"west +1 +0.0% +\S+ +100.0%", report)
    assert "(model-judged: right)" in report
    assert b"Model-judged" in render_page(load_run("run"))
    assert main(["report", "run", "--by", "colour"]) == 2


def test_a_judge_that_fails_is_asked_again_only_for_what_is_missing(provider, judged):
    provider.script(judges, "Hard to say.", refusal(402, "Out of credit"))
    summary = evaluate(TASKS, agent=mine, config=judged, out="run").summary()
    assert (summary["judge_correct"], summary["scorers"]["judge"]["unscored"]) == (1, 2)
    provider.script(judges)
    summary = evaluate(TASKS, agent=mine, config=judged, out="run").summary()
    assert (summary["judge_correct"], len(provider.requests)) == (2, 5)


def test_a_judge_stops_at_the_budget_and_judges_a_corrected_reference_again(provider, judged):
    for _ in range(2):
        evaluate(TASKS, agent=mine, config=judged, out="run", token_budget=20)
    assert len(provider.requests) == 2
    corrected = [TASKS[0] | {"answer": "Bergen"}, *TASKS[1:]]
    run = evaluate(corrected, agent=mine, config=judged, out="run")
    assert (list(run.to_frame().judge_score), len(provider.requests)) == ([0, 1, 0], 4)


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("It matches.\nVERDICT: correct", 1),
        ("**Verdict:** Incorrect.", 0),
        ("CORRECT", 1),
        ("It says\nVERDICT: correct\nbut is wrong.\nVerdict: not correct", 0),
        ("Is it correct? I cannot tell whether it is correct.", None),
        ("", None),
    ],
)
def test_a_verdict_is_read(reply, score):
    assert read_verdict(reply) == score


def test_the_users_function_scores_a_sweep(capsys):
    files = {
        "t.json": json.dumps(TASKS),
        "study/agents.py": "def one(q): return 'Oslo and Lima'\ndef two(q): return 'Lima'",
        "study/score.py": "def holds(answer, reference, columns): return reference in answer",
        "study/c.yaml": "scorer: score.py:holds\n"
        "variants: {a: {agent: 'agents.py:one'}, b: {agent: 'agents.py:two'}}",
    }
    Path("study").mkdir()
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    done = json.loads(shown(capsys, "eval", "t.json", "--config", "study/c.yaml", "--json"))
    assert (done["scorer"], [each["right"] for each in done["variants"]]) == ("function", [2, 1])
    assert "by GAIA's scorer" in shown(capsys, "compare", "runs/t-c", "--scorer", "gaia")
    assert main(["compare", "runs/t-c", "--scorer", "judge"]) == 2


def test_a_function_may_give_partial_credit_and_its_failures_are_counted():
    def score(answer, reference, question):
        return {"Norway": 0.75, "Peru": "yes"}[question]

    summary = evaluate(TASKS, agent=mine, scorer=score, out="run").summary()
    assert (summary["function_accuracy"], summary["scorers"]["function"]["unscored"]) == (0.25, 2)
    with pytest.raises(InputError, match=r"function of \(answer, reference\)"):
        evaluate(TASKS, agent=mine, scorer=lambda answer: 1, out="other")


def test_a_rerun_of_the_misses_is_never_shown_as_an_accuracy(capsys):
    first = evaluate(TASKS, agent=mine, out="first")
    again = evaluate(TASKS, agent=lambda question: "Lima", rerun="misses", rerun_from=first)
    summary, folder = again.summary(), str(again.folder)
    assert [task.task_id for task in again.tasks] == ["Peru", "Kenya"]
    assert (summary["correct"], summary["accuracy"], summary["interval"]) == (1, None, None)
    assert compare([first, again])["pairs"][0]["gained"] == ["Peru"]
    for text in (
        shown(capsys, "report", folder, "--by", "side"),
        shown(capsys, "compare", "first", folder),
        shown(capsys, "rescore", folder),
    ):
        assert "not an accuracy" in text
        assert not re.search(r"\d%", text.replace("95%", ""))
    page = render_page(again, shareable=True).decode()
    assert "not an accuracy" in page
    assert "50.0%" not in page.partition("</style>")[2]
    with pytest.raises(InputError, match="folder of its own"):
        evaluate(TASKS, agent=mine, rerun="misses", rerun_from="first", out="first")


def test_errors_and_limits_are_selected_without_the_references(capsys):
    Path("t.json").write_text(json.dumps(TASKS), encoding="utf-8")
    source = "import time\ndef f(q):\n if q == 'Peru': time.sleep(60)\n assert q != 'Kenya'"
    Path("a.py").write_text(f"{source}\ndef g(q): return 'Lima'", encoding="utf-8")
    evaluate("t.json", agent="a.py:f", config={"time_limit": 1}, out="first")
    for group, task_id in (("errors", "Kenya"), ("limits", "Peru")):
        flags = ["--agent", "a.py:g", "--rerun", group, "--from", "first", "--out", group, "--json"]
        assert json.loads(shown(capsys, "eval", "t.json", *flags))["accuracy"] is not None
        assert [task.task_id for task in load_run(group).tasks] == [task_id]
    for flags, words in [
        (["--rerun", "errors", "--from", "limits"], "nothing to run again"),
        (["--rerun", "errors", "--from", "first"], "Name the tasks that first was run on"),
        (["--rerun", "wrong", "--from", "first"], "misses, errors, limits"),
        (["--rerun", "errors"], "--from RUN"),
    ]:
        assert main(["eval", *flags]) == 2
        assert words in capsys.readouterr().err


def test_a_judged_run_has_the_judges_misses(judged):
    first = evaluate(TASKS, agent=mine, config=judged, out="first")
    again = evaluate(TASKS, agent=mine, rerun="misses", rerun_from=first)
    assert [task.task_id for task in again.tasks] == ["Kenya"]
