"""`course run` and `course submit`. The Hub and every service are on loopback."""

import io
import json
import socket
from pathlib import Path

import huggingface_hub
import pytest

from cli.main import main
from eval.course.instructor.gradebook import Gradebook
from eval.course.protocol import SubmitReply
from eval.course.student import client as client_module
from eval.course.student.client import OFFICIAL_URL, CourseClient, ServiceError
from eval.course.student.submission import verdict
from eval.store.run_folder import read_run, read_submissions
from tests.eval.course.hosting import CODE, hosted, scripted
from tests.helpers import Http, adds_up, final, refusal, write_tasks

QUESTIONS = [
    {"task_id": "t1", "question": "How many jars?", "Level": "1", "file_name": "t1.csv"},
    {"task_id": "t2", "question": "What is 2 + 2?", "Level": 1, "file_name": ""},
]
SCORED = {"username": "ada", "score": 50.0, "correct_count": 1, "total_attempted": 1}
GATED = "/datasets/gaia-benchmark/GAIA/resolve/682dd723ee1e1697e00360edccf2366dc8418dd9"
JARS = "jars\n17\n26\n"


@pytest.fixture
def service(monkeypatch, empty_hub_cache):
    """One scripted server stands for the scoring service and for the Hub."""
    routes = {"/questions": [Http(body=QUESTIONS)], "/submit": [Http(body=SCORED)]}
    with scripted(routes) as server:
        template = f"{server.url}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", server.url)
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", server.url)
        monkeypatch.setattr(client_module.RETRIES, "backoff_factor", 0)
        server.routes = routes
        yield server


def run(url, provider, *flags):
    return main(["course", "run", "--url", url, "--out", "run", *provider.flags, *flags])


def submit(*flags, name=("--username", "ada")):
    return main(["course", "submit", "run", "--agent-code", CODE, *name, *flags])


def answers():
    return {key: result.answer for key, result in read_run(Path("run")).results.items()}


def posts(service):
    return [entry for entry in service.seen if entry[0] == "POST"]


def test_from_the_questions_to_the_score(provider, tmp_path, capsys, monkeypatch):
    provider.script(adds_up, final("'five'"), final("'UNKNOWN'"), refusal(400, "Bad request"))
    Path("config.yaml").write_text("answer_checks: false\nformat_pass: never", encoding="utf-8")
    book = Gradebook(Path("submissions.sqlite"))
    with hosted(write_tasks(tmp_path / "tasks.jsonl", 4), keys={"ada": "key-1"}) as url:
        assert run(url, provider, "--config", "config.yaml") == 1
        provider.script(adds_up)
        assert run(url, provider, "--config", "config.yaml", "--rerun", "t2") == 1
        assert book.grades() == []

        capsys.readouterr()
        monkeypatch.setattr("sys.stdin", io.StringIO("\ny\ny\n"))
        assert submit() == 1
        shown = capsys.readouterr().err
        for text in ("t2  4", "t4  (not sent: error)", "2 of 4", "ada", url, "Nothing was sent"):
            assert text in shown
        assert submit() == 1
        assert "needs the key" in capsys.readouterr().err
        monkeypatch.setenv("GAIA_AGENT_COURSE_KEY", "key-1")
        assert submit("--json") == 0

    out, err = capsys.readouterr()
    assert json.loads(out)["score"] == 50
    assert "agents-course/Unit4-Final-Certificate" in err
    assert [(grade.score, grade.attempts) for grade in book.grades()] == [(50, 1)]
    kept = read_submissions(Path("run"))[-1]
    assert kept["reply"] == json.loads(out)
    assert [answer["submitted_answer"] for answer in kept["request"]["answers"]] == ["2", "4"]
    stored = read_run(Path("run"))
    assert stored.steps(stored.results["t1"])[0]["code"] == "final_answer(1 + 1)"
    assert "key-1" not in Path("run/submissions.jsonl").read_text(encoding="utf-8")


def test_a_missing_file_is_named_first_and_comes_from_the_gated_dataset_later(
    service, provider, capsys, monkeypatch
):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    file = f"{GATED}/2023/validation/t1.csv"
    service.routes[file] = [Http(403, headers={"X_Error_Code": "GatedRepo"})]
    provider.script(adds_up)
    assert run(service.url, provider) == 1
    before_the_model = capsys.readouterr().err.partition("Model:")[0]
    assert "t1: t1.csv" in before_the_model
    assert "terms" in before_the_model
    assert "https://huggingface.co/datasets/gaia-benchmark/GAIA" in before_the_model
    assert answers() == {"t1": None, "t2": "4"}
    assert len(provider.requests) == 1

    headers = {"ETag": '"1"', "X_Repo_Commit": GATED.rpartition("/")[2]}
    service.routes[file] = [Http(body=JARS, headers=headers)]
    provider.script(final("df.jars.sum()"))
    assert run(service.url, provider) == 0
    assert answers() == {"t1": "43", "t2": "4"}
    assert "GAIA" not in json.dumps(provider.requests[-1]["messages"][1:])
    assert {path for _, path, token in service.seen if token} == {file}
    assert not posts(service)


def test_no_credit_keeps_two_answers_and_sends_no_error_text(provider, tmp_path, capsys):
    provider.script(adds_up, adds_up, refusal(402, "Pay up"))
    with hosted(write_tasks(tmp_path / "tasks.jsonl", 5)) as url:
        assert run(url, provider, "--json") == 1
        assert json.loads(capsys.readouterr().out)["pending"] == 3
        assert submit("--yes") == 0
    assert "Score: 40%" in capsys.readouterr().out
    sent = read_submissions(Path("run"))[0]["request"]["answers"]
    assert [answer["submitted_answer"] for answer in sent] == ["2", "4"]


@pytest.fixture
def answered(service, provider):
    service.routes["/questions"] = [Http(503, "<html>"), Http(429), Http(body=QUESTIONS[1:])]
    provider.script(adds_up)
    assert run(service.url, provider) == 0


@pytest.mark.usefixtures("answered")
@pytest.mark.parametrize(
    ("reply", "text"),
    [
        (Http(422, {"detail": [{"loc": ["body", "username"], "msg": "Bad"}]}), "username: Bad"),
        (Http(429, {"detail": "Slow down"}, {"Retry_After": "1"}), "Slow down. Wait a minute"),
        (Http(507, {"detail": "Not saved"}), "was not counted"),
        (Http(503, "<html>Waking</html>"), "may have been counted"),
        (Http(drop=True), "may have been counted"),
        (Http(body="<html>Sign in</html>"), "did not answer as a scoring service"),
        (Http(307, headers={"Location": "/submit"}), "307"),
        (Http(body=SCORED | {"score": 0, "total_attempted": 0}), "knows none of these tasks"),
    ],
)
def test_a_submission_that_fails_is_sent_once_and_explained(service, capsys, reply, text):
    service.routes["/submit"] = [reply]
    assert submit("--yes") == 1
    assert text in capsys.readouterr().err
    assert len(posts(service)) == len(read_submissions(Path("run"))) == 1


@pytest.mark.usefixtures("answered")
def test_a_service_that_is_down_has_certainly_counted_nothing(capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert submit("--yes", "--url", f"http://127.0.0.1:{closed.getsockname()[1]}") == 1
    assert capsys.readouterr().err.endswith("the network.\nThe submission was not counted.\n")


@pytest.mark.usefixtures("answered")
def test_the_name_comes_from_the_token_and_the_link_is_explained(service, capsys, monkeypatch):
    assert submit("--yes", name=()) == 2
    assert "Give --username" in capsys.readouterr().err
    for link in ([], ["--agent-code", "my-space"]):
        assert main(["course", "submit", "run", "--username", "ada", "--yes", *link]) == 2
        assert "public link to your agent's code" in capsys.readouterr().err
    assert not posts(service)

    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    service.routes["/api/whoami-v2"] = [Http(body={"name": "bo"})]
    assert submit("--yes", name=()) == 0
    assert read_submissions(Path("run"))[0]["request"]["username"] == "bo"
    assert posts(service) == [("POST", "/submit", None)]


@pytest.mark.usefixtures("answered")
def test_the_next_command_names_a_service_that_has_moved(service, provider, capsys):
    with scripted(service.routes) as moved:
        assert run(moved.url, provider) == 0
    assert f"course submit run --url {moved.url} --agent-code" in capsys.readouterr().err


@pytest.mark.usefixtures("answered")
def test_a_run_is_not_mixed_with_other_questions(service, provider, capsys):
    assert run(service.url, provider, "--rerun", "t9") == 2
    service.routes["/questions"] = [Http(body=[{"task_id": "other", "question": "Why?"}])]
    assert run(service.url, provider) == 2
    assert "holds other questions" in capsys.readouterr().err


@pytest.mark.parametrize(
    "reply",
    [
        Http(body={"detail": "No file"}, headers={"Content_Type": "application/json"}),
        Http(body="<html>Waking</html>", headers={"Content_Type": "text/html; charset=utf-8"}),
        Http(body="jars", headers={"Content_Length": 100}),
    ],
)
def test_an_error_or_half_a_file_is_never_saved_as_the_file(service, tmp_path, reply):
    service.routes["/files/t1"] = [reply]
    with pytest.raises(ServiceError):
        CourseClient(service.url).download("t1", tmp_path / "t1.csv")
    assert not (tmp_path / "t1.csv").exists()


def test_the_service_does_not_choose_where_a_file_goes(service, provider, tmp_path):
    outside = tmp_path / "outside.csv"
    service.routes["/questions"] = [Http(body=[QUESTIONS[0] | {"file_name": str(outside)}])]
    service.routes["/files/t1"] = [Http(body=JARS)]
    provider.script(final("df.jars.sum()"))
    assert run(service.url, provider) == 0
    assert answers() == {"t1": "43"}
    assert not outside.exists()


def test_the_courses_own_service_gets_no_key_and_a_pass_is_30_percent():
    official = CourseClient(f"{OFFICIAL_URL}/", "key-1")
    assert official.key == ""
    assert "Claim" in verdict(SubmitReply(**SCORED | {"score": 30}), official)
    assert "needs 30%" in verdict(SubmitReply(**SCORED | {"score": 25}), official)


def test_the_courses_own_questions_are_not_started_while_no_search_works(
    service, provider, internet, monkeypatch, capsys
):
    monkeypatch.setattr(client_module, "OFFICIAL_URL", service.url)
    monkeypatch.setenv("GAIA_AGENT_SEARCH_SERVICES", "tavily")
    assert run(service.url, provider) != 0
    assert "TAVILY_API_KEY" in capsys.readouterr().err
    assert not Path("run").exists()
    internet.serve("api.tavily.com/search", {"results": [{"url": "https://a.example/"}]})
    run(service.url, provider)
    assert "t2" in answers()
