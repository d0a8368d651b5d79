"""`eval` and `report` as real processes, with a scripted provider."""

import json
import signal
import sys
import threading

import pytest

from tests.helpers import adds_up, cli, code, eventually, final, refusal, start, write_tasks

COUNTS = ("total", "correct", "course_correct", "errors", "pending")


@pytest.fixture
def command(provider, tmp_path):
    provider.script(adds_up)
    return [
        "eval",
        write_tasks(tmp_path / "tasks.jsonl", 4),
        "--out",
        "run",
        "--json",
        *provider.flags,
    ]


def counts(done):
    return [json.loads(done.stdout)[key] for key in COUNTS]


def test_a_run_is_scored_resumed_and_reported(provider, command):
    assert counts(cli(*command, "--limit", 2)) == [2, 2, 2, 0, 0]
    done = cli(*command, "--workers", 2)
    assert (done.returncode, counts(done), len(provider.requests)) == (0, [4, 4, 4, 0, 0], 4)
    assert json.loads(done.stdout)["input_tokens"] == 40
    assert cli("report", "run", "--json").stdout == done.stdout
    assert "4/4 (100%)" in cli("report", "run").stdout


def test_workers_work_at_the_same_time(provider, command):
    together = threading.Barrier(4, timeout=60)
    provider.script(lambda request: (together.wait(), adds_up(request))[1])
    assert counts(cli(*command, "--workers", 4)) == [4, 4, 4, 0, 0]


@pytest.mark.slow
def test_no_credit_pauses_and_keeps_the_answers(provider, command):
    provider.script(adds_up, adds_up, code("print(1)"), refusal(402, "Out of credit"))
    done = cli(*command)
    assert (done.returncode, counts(done), len(provider.requests)) == (1, [4, 2, 2, 0, 2], 4)
    assert "Add credit" in done.stderr
    assert "Traceback" not in done.stderr
    provider.script(adds_up)
    done = cli(*command)
    assert (counts(done), json.loads(done.stdout)["input_tokens"]) == ([4, 4, 4, 0, 0], 50)


@pytest.mark.slow
def test_another_refusal_fails_one_task_which_is_retried(provider, command):
    provider.script(refusal(400, "Filtered"), final("'UNKNOWN'"), adds_up)
    done = cli(*command)
    assert (done.returncode, counts(done)) == (1, [4, 2, 2, 1, 0])
    assert (counts(cli(*command)), len(provider.requests)) == ([4, 3, 3, 0, 0], 5)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process.")
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 1), ("SIGKILL", -9)])
def test_stopping_loses_no_answer(provider, command, stop, status):
    provider.script(adds_up, adds_up, lambda request: provider.closing.wait())
    with start(*command) as process:
        eventually(lambda: len(provider.requests) == 3)
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    assert counts(cli("report", "run", "--json")) == [4, 2, 2, 0, 2]
    provider.script(adds_up)
    assert (counts(cli(*command)), len(provider.requests)) == ([4, 4, 4, 0, 0], 5)


@pytest.mark.slow
def test_a_changed_setting_is_named_and_no_secret_is_stored(command, tmp_path, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_API_KEY", "sk-secret")
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    cli(*command, "--limit", 1)
    assert not any(b"secret" in file.read_bytes() for file in (tmp_path / "run").rglob("*.json*"))
    monkeypatch.setenv("GAIA_AGENT_MAX_STEPS", "3")
    done = cli(*command)
    assert (done.returncode, done.stdout) == (2, "")
    assert "max_steps was 40 and is now 3" in done.stderr


@pytest.mark.slow
def test_the_samples_score_is_never_taken_for_gaias(provider):
    shown = [
        cli("eval", "--limit", 1, *provider.flags),
        cli("report", "runs/sample-test", "--json"),
    ]
    assert all("not a GAIA score" in done.stdout for done in shown)


def test_tasks_without_references_have_no_score(provider, tmp_path):
    (tmp_path / "t.jsonl").write_text('{"task_id": "a", "Question": "A?"}', encoding="utf-8")
    assert counts(cli("eval", "t.jsonl", "--json", *provider.flags)) == [1, None, None, 0, 0]


@pytest.mark.slow
def test_a_models_text_stays_text(provider, command):
    provider.script(final(r"'[/bold]\x1b[2J' + 'x'"))
    shown = cli(*command, "--limit", 1).stderr + cli("report", "run").stdout
    assert shown.count("[/bold]") == 2
    assert "\x1b" not in shown


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size.")
def test_a_disk_that_takes_no_more_stops_the_run(provider, command):
    import resource

    provider.script(adds_up, lambda request: f"{'Hm. ' * 12_000}\n{adds_up(request)}", adds_up)
    with start(
        *command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000,) * 2)
    ) as full:
        said = full.communicate(timeout=60)[1]
    assert (full.returncode, len(provider.requests)) == (1, 2)
    assert "Cannot write" in said
    assert "Traceback" not in said
    assert (counts(cli(*command)), len(provider.requests)) == ([4, 4, 4, 0, 0], 4)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size.")
def test_on_a_full_disk_no_task_makes_another_request(provider, command):
    import resource

    provider.script(f"{'Hm. ' * 1400}\n{code('print(1)')}")
    with start(
        *command,
        *("--workers", 4),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000,) * 2),
    ) as full:
        said = full.communicate(timeout=100)[1]
    assert (full.returncode, "Free some disk space" in said) == (1, True)
    assert 4 <= len(provider.requests) <= 4 * 4  # The fourth step of a task no longer fits.
    report = json.loads(cli("report", "run", "--json").stdout)
    assert (report["input_tokens"], report["errors"]) == (10 * len(provider.requests), 0)
