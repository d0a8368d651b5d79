import csv
import io
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import requests

from cli.main import main
from cli.parser import build_parser
from eval.course.instructor.gradebook import Gradebook
from eval.course.roster import read_keys
from tests.eval.course.hosting import CODE, hosted, served
from tests.helpers import write_tasks

SECRET = "quillwort"
FORMAT_1 = Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8")


@pytest.fixture
def tasks(tmp_path):
    (tmp_path / "jars.csv").write_text("jars\n17\n", encoding="utf-8")
    rows = [
        {"task_id": "a/1", "Question": "Jars?", "Final answer": "17", "file_name": "jars.csv"},
        {"task_id": "b", "Question": "Plant?", "Final answer": SECRET, "Level": 2, "Notes": SECRET},
        {"task_id": "c", "Question": "Letters?", "Final answer": "x, y"},
        {"task_id": "d", "Question": "Number?", "Final answer": "7"},
    ]
    (tmp_path / "tasks.json").write_text(json.dumps(rows), encoding="utf-8")
    return tmp_path / "tasks.json"


def submit(url, name, *answers, code=CODE, **options):
    listed = [{"task_id": key, "submitted_answer": text} for key, text in answers]
    body = {"username": name, "agent_code": code, "answers": listed}
    return requests.post(f"{url}/submit", json=body, timeout=60, **options)


def grades(capsys, *args):
    capsys.readouterr()
    assert main(["course", "grades", *map(str, args)]) == 0
    return list(csv.DictReader(io.StringIO(capsys.readouterr().out.removeprefix("\ufeff"))))


def test_the_four_routes_have_the_shape_of_the_courses(tasks):
    with hosted(tasks) as url:
        questions = requests.get(f"{url}/questions").json()
        assert questions[:2] == [
            {"task_id": "a/1", "question": "Jars?", "Level": "1", "file_name": "jars.csv"},
            {"task_id": "b", "question": "Plant?", "Level": "2", "file_name": ""},
        ]
        assert requests.get(f"{url}/random-question").json() in questions
        assert requests.get(f"{url}/files/a%2F1").text.split() == ["jars", "17"]
        missing = requests.get(f"{url}/files/b")
        assert (missing.status_code, list(missing.json())) == (404, ["detail"])

        answers = [("a/1", 17), ("b", " Quillwort "), ("d", "6"), ("d", "7"), ("other", "1")]
        reply = submit(url, "ada", *answers).json()
    assert datetime.fromisoformat(reply.pop("timestamp"))
    assert "2 of 4" in reply.pop("message")
    assert reply == {"username": "ada", "score": 50, "correct_count": 2, "total_attempted": 3}


def test_no_route_reveals_a_reference(tasks):
    paths = ["", "questions", "random-question", "leaderboard", "openapi.json", "docs", "files/b"]
    paths += ["files/tasks.json", "files/..%2Ftasks.json", "files/submissions.sqlite"]
    with hosted(tasks) as url:
        replies = [submit(url, "ada", ("b", SECRET)), submit(url, "bo", ("b", "fern"))]
        replies += [requests.get(f"{url}/{path}") for path in paths]
    assert not [reply.url for reply in replies if SECRET in reply.text]


def test_another_scorer_also_counts_for_earlier_submissions(tasks):
    answers = [("c", "x,y"), ("d", "7.0")]
    with hosted(tasks) as url:
        assert submit(url, "ada", *answers).json()["score"] == 0
    with hosted(tasks, scorer="gaia") as url:
        assert submit(url, "bo", *answers).json()["score"] == 50
    assert [grade.score for grade in Gradebook(Path("submissions.sqlite")).grades()] == [50, 50]


def test_the_limit_on_attempts_holds_for_a_burst_and_for_another_spelling(tasks):
    with hosted(tasks, max_attempts=2) as url, ThreadPoolExecutor(12) as pool:
        assert "Nothing was recorded" in submit(url, "ada", ("other", "7")).json()["message"]
        replies = list(pool.map(lambda name: submit(url, name, ("d", "7")), ["ada", " ADA"] * 6))
        assert submit(url, "bo", ("d", "7")).ok
    assert sorted(reply.status_code for reply in replies) == [200] * 2 + [403] * 10
    assert "no attempt left" in next(reply.text for reply in replies if not reply.ok)


@pytest.mark.parametrize(("hours", "status"), [(1, 200), (-1, 403)])
def test_the_deadline(tasks, hours, status):
    with hosted(tasks, deadline=datetime.now(UTC) + timedelta(hours=hours)) as url:
        assert submit(url, "ada", ("d", "7")).status_code == status
        told = requests.get(f"{url}/attempts?username=ada").json()
    assert told == ({"attempts_left": None} if hours > 0 else {"attempts_left": 0, "closed": True})


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "school.example"])
def test_serving_other_computers_needs_keys_or_open(tasks, host, capsys, monkeypatch):
    def refuse(*args, **options):
        raise OSError(0, "not in a test")

    monkeypatch.setattr("socket.create_server", refuse)
    Path("keys.csv").write_text("username,key\nada,k1\n", encoding="utf-8")
    for flags, reason in [
        ([], "or --open to allow that"),
        (["--open", "--keys", "keys.csv"], "Choose one"),
        (["--open"], "not in a test"),
        (["--keys", "keys.csv"], "not in a test"),
    ]:
        assert main(["course", "serve", str(tasks), "--host", host, *flags]) == 2
        assert reason in capsys.readouterr().err


@pytest.mark.parametrize("header", [{"Host": "school.example"}, {"X-Forwarded-For": "192.0.2.1"}])
def test_so_does_serving_them_through_a_proxy(tasks, header):
    headers = header | {"Authorization": "Bearer k1"}
    for rules, status in [({}, 403), ({"open": True}, 200), ({"keys": {"ada": "k1"}}, 200)]:
        with hosted(tasks, **rules) as url:
            assert submit(url, "ada", ("d", "7"), headers=headers).status_code == status


@pytest.mark.parametrize(("flags", "limit"), [([], 10), (["--max-attempts", 12], 12)])
@pytest.mark.slow
def test_with_keys_the_attempts_are_limited(tasks, flags, limit):
    Path("keys.csv").write_text("username,key\nada,k1\n", encoding="utf-8")
    with served(tasks, "--keys", "keys.csv", *flags) as url:
        replies = [submit(url, "ada", ("d", "7"), auth=("ada", "k1")) for _ in range(limit + 1)]
    assert [reply.status_code for reply in replies] == [200] * limit + [403]


def test_a_deadline_without_a_time_is_the_end_of_that_day():
    args = build_parser().parse_args(["course", "serve", "t", "--deadline", "2027-03-01"])
    assert f"{args.deadline:%d %H:%M}" == "01 23:59"
    assert args.deadline.tzinfo


def test_a_key_serves_only_its_own_student(tasks):
    with hosted(tasks, keys={"Ada": "k1", "bo": "k2"}) as url:

        def status(name, header):
            return submit(url, name, ("d", "7"), headers={"Authorization": header}).status_code

        assert status("ada", "Bearer k1") == 200
        assert {status("ada", wrong) for wrong in ("", "Bearer k2", "Bearer é", "Basic !")} == {401}
        assert status("cy", "Bearer k1") == 401
        assert submit(url.replace("//", "//bo:k2@"), "bo", ("d", "7")).ok


def test_oversized_and_malformed_requests_get_a_4xx(tasks):
    answer = {"task_id": "d", "submitted_answer": "7"}
    good = {"username": "ada", "agent_code": CODE, "answers": [answer]}
    changes = [{"username": name} for name in (" ", "a\nb", "a" * 101, "\ud800", None, ["a"])]
    changes += [{"answers": value} for value in ("7", [7] * 100_000, [{"task_id": "d"}])]
    changes += [
        {"answers": [answer | {"submitted_answer": value}]}
        for value in (None, [7], "7" * 10_001, "\ud800")
    ]
    cases = [(json.dumps(good | change), 422) for change in changes]
    cases += [("{", 422), ("", 422), ("NaN", 422), (b"\xff\xfe{", 400), ("[" * 100_000, 400)]
    cases += [(json.dumps(good | {"answers": []}), 400), (" " * 1_000_001, 413)]
    cases += [(iter([b" " * 500_001] * 2), 413)]  # With no Content-Length.
    with hosted(tasks) as url:
        for body, status in cases:
            headers = {"Content-Type": "application/json"}
            reply = requests.post(f"{url}/submit", data=body, headers=headers)
            assert reply.status_code == status, str(body)[:200]
            assert 10 < len(reply.text) < 1000
    assert Gradebook(Path("submissions.sqlite")).grades() == []


def test_the_leaderboard_and_the_grades_keep_the_best_score_and_text_as_text(tasks, capsys):
    with hosted(tasks) as url:
        assert "Nobody has submitted" in requests.get(url).text
        submit(url, "<b>bo</b>", ("d", "7"), code="javascript:alert(1)")
        submit(url, "=1+1", ("d", "7"), ("b", SECRET))
        submit(url, "=1+1", ("d", "6"))
        page = requests.get(f"{url}/leaderboard").text
    assert page.index("=1+1") < page.index("&lt;b&gt;bo")
    assert "<b>" not in page
    assert "javascript:" not in page

    Path("class.csv").write_text("username\ncy\n=1+1\n", encoding="utf-8")
    rows = grades(capsys, tasks, "--db", "submissions.sqlite", "--keys", "class.csv")
    assert [(row["username"], row["score"], row["attempts"]) for row in rows] == [
        ("'=1+1", "50.0", "2"),
        ("<b>bo</b>", "25.0", "1"),
        ("cy", "0.0", "0"),
    ]
    assert {row["total"] for row in rows} == {"4"}


def test_the_total_is_the_number_of_tasks_even_if_nobody_has_submitted(tasks, capsys):
    Path("class.csv").write_text("username\ncy\n", encoding="utf-8")
    with hosted(tasks):
        (row,) = grades(capsys, tasks, "--db", "submissions.sqlite", "--keys", "class.csv")
    assert (row["correct"], row["total"]) == ("0", "4")


@pytest.mark.slow
def test_200_students_at_once_survive_kill_9_and_a_restart(tmp_path, capsys):
    tasks = write_tasks(tmp_path / "tasks.jsonl", 2)
    with served(tasks) as url, ThreadPoolExecutor(200) as pool:
        replies = list(pool.map(lambda n: submit(url, f"s{n}", ("t1", "2")), range(200)))
    assert {reply.status_code for reply in replies} == {200}
    with served(tasks, "--max-attempts", 1) as url:
        assert submit(url, "s7", ("t1", "2")).status_code == 403
    assert [row["score"] for row in grades(capsys, tasks)] == ["50.0"] * 200


def database(script):
    with closing(sqlite3.connect("submissions.sqlite")) as db:
        db.executescript(script)
    return Path("submissions.sqlite")


def test_submissions_in_format_1_are_still_graded_and_added_to(tasks, capsys):
    path = database(FORMAT_1)
    with hosted(tasks, max_attempts=2) as url:
        assert submit(url, "ada", ("d", "7")).status_code == 403
        assert "attempt 2 of 2" in submit(url, "bo", ("d", "6")).json()["message"]
    rows = grades(capsys, tasks, "--db", path)
    assert [(row["username"], row["score"]) for row in rows] == [("Ada", "50.0"), ("bo", "25.0")]


def test_a_new_database_carries_its_format(tasks):
    with hosted(tasks), closing(sqlite3.connect("submissions.sqlite")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)


@pytest.mark.parametrize(
    ("command", "script", "cause"),
    [
        ("serve", "PRAGMA user_version = 2; CREATE TABLE later (a)", "format 2. Upgrade"),
        ("grades", "PRAGMA user_version = 2; CREATE TABLE later (a)", "format 2. Upgrade"),
        ("serve", "CREATE TABLE recipes (a)", "not a file of submissions"),
        ("serve", f"{FORMAT_1} UPDATE submissions SET answers = '{{}}'", "other questions"),
    ],
    ids=["serving a later one", "grading a later one", "another program's", "other questions"],
)
def test_the_wrong_database_is_refused_and_left_alone(tasks, capsys, command, script, cause):
    path = database(script)
    before = path.read_bytes()
    port = ["--port", "0"] if command == "serve" else []
    assert main(["course", command, str(tasks), "--db", str(path), *port]) == 2
    assert cause in capsys.readouterr().err
    assert path.read_bytes() == before


def test_the_grades_are_never_written_over_the_assignment_or_the_instructors_edits(tasks):
    grades_to = ["course", "grades", str(tasks), "--db", str(database(FORMAT_1)), "--out"]
    assert main([*grades_to, "grades.csv"]) == 0
    assert "Ada" in Path("grades.csv").read_text(encoding="utf-8")
    assert main([*grades_to, "grades.csv"]) == 0
    with Path("grades.csv").open("a", encoding="utf-8") as sheet:
        sheet.write("cy,100\n")
    for file in (tasks, Path("submissions.sqlite"), Path("grades.csv")):
        before = file.read_bytes()
        assert main([*grades_to, file.name]) == 2
        assert file.read_bytes() == before


def test_no_key_is_made_for_a_name_that_a_spreadsheet_would_run(capsys):
    Path("class.csv").write_text("username\nada\n=1+1\n", encoding="utf-8")
    assert main(["course", "keys", "class.csv"]) == 2
    assert capsys.readouterr().out == ""


def test_keys_are_made_for_those_who_have_none(tmp_path, capsys):
    roster = tmp_path / "class.csv"
    roster.write_text("Class 3;;\nName;User name;Key\nA;ada;old\n;;\nB;bo;\n", encoding="utf-16")
    assert main(["course", "keys", str(roster)]) == 0
    roster.write_text(capsys.readouterr().out, encoding="utf-8")
    keys = read_keys(roster)
    assert keys["ada"] == "old"
    assert len(keys["bo"]) > 20


@pytest.mark.parametrize(
    ("tasks_text", "roster", "cause"),
    [
        ("id,question,answer\na,Q?,\n", "username,key\nada,k\n", "no reference answer"),
        ("id,question,answer,file\na,Q?,1,t.csv\n", "username,key\nada,k\n", "holds the answers"),
        ("id,question,answer\na,Q?,1\n", "username\nada\n", "no key for ada"),
        ("id,question,answer\na,Q?,1\n", "username,key\nada,k\nAda,j\n", "row 3: Ada is listed"),
        ("id,question,answer\na,Q?,1\n", "username,key\na\u200bda,k\n", "invisible character"),
        ("id,question,answer\na,Q?,1\n", "name,key\nada,k\n", "no column called username"),
    ],
)
def test_a_bad_assignment_is_refused_before_it_is_served(tasks_text, roster, cause, capsys):
    Path("t.csv").write_text(tasks_text, encoding="utf-8")
    Path("keys.csv").write_text(roster, encoding="utf-8")
    assert main(["course", "serve", "t.csv", "--keys", "keys.csv", "--port", "0"]) == 2
    assert cause in capsys.readouterr().err
