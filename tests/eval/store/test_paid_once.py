"""A task that is cut off goes on from its record. No request is repeated."""

import json
import os
import random
import shutil
import signal
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest
from PIL import Image

from agent import AgentConfig, GaiaAgent
from eval.report.audit import audit
from eval.report.summary import summarise
from eval.run.budget import Budget
from eval.store.run_folder import read_run
from tests.eval.store.pausing import NO_CREDIT, TOOLS, last_prompt, records, run
from tests.helpers import (
    ROOT,
    Http,
    cli,
    code,
    completion,
    eventually,
    final,
    is_alive,
    refusal,
    start,
)
from tests.internet import html

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals.")


@pytest.fixture
def tools():
    Path("shop.py").write_text(TOOLS, encoding="utf-8")
    return ["shop.py:order"]


def test_variables_and_files_are_back_and_no_tool_is_called_again(provider, tools, internet):
    internet.serve("a.example/t.csv", Http(body="n\n40\n", headers={"Content-Type": "text/csv"}))
    internet.serve("a.example/", html("<p>The pier is old.</p>"))
    provider.script(
        code("got = order('rope')\nopen('own.txt', 'w').write('2')\nprint(got)"),
        code("page = visit_page('a.example/')\nvisit_page('a.example/t.csv')\norder('nothing')"),
        NO_CREDIT,
        final(
            "[got == {'item': 'rope', 'size': (4, 2), 3: b'x'}, 'pier' in page,"
            " open('own.txt').read(), open('t.csv').read().split()[1]]"
        ),
    )
    settings = {"tools": tools, "web_cache_days": 0, "format_pass": "never"}
    paused, stored = run(provider, "Which ones?", **settings)
    assert "credit" in paused
    assert (summarise(stored)["input_tokens"], len(records())) == (20, 1)
    paused, stored = run(provider, "Which ones?", **settings)
    result = stored.results["t0"]
    assert (paused, result.raw, result.flags) == (None, [True, True, "2", "40"], [])
    assert provider.requests[3] == provider.requests[2]
    assert Path("orders.txt").read_text(encoding="utf-8").split() == ["rope", "nothing"]
    assert (len(provider.requests), len(internet.asked("a.example"))) == (4, 2)
    summary = summarise(stored)
    assert (summary["input_tokens"], summary["tool_use"]["calls"], records()) == (30, 4, [])
    assert [step["number"] for step in stored.steps(result)] == [1, 2, 3]


@pytest.mark.slow
def test_pictures_and_a_vision_models_replies_are_kept(provider):
    Image.new("RGB", (40, 30), "red").save("a.png")
    look = code("seen = read_file('a.png', question='Which colour?')")
    provider.script("A square.", look, "Red.", NO_CREDIT, final("'Red.' in seen"))
    for _ in range(2):
        _, stored = run(provider, "Is it red?", file=Path("a.png"), vision_model="eyes")
    assert (stored.results["t0"].answer, len(provider.requests)) == ("Yes", 5)
    assert summarise(stored)["input_tokens"] == 40


@pytest.mark.slow
def test_a_picture_that_the_model_saw_is_shown_again(provider):
    draw = "from PIL import Image\nImage.new('RGB', (40, 30)).save('a.png')\nread_file('a.png')"
    provider.script(code(draw), NO_CREDIT, final("6 * 7"))
    run(provider), run(provider)
    assert last_prompt(provider).count('"type": "image_url"') == 1
    assert provider.requests[2] == provider.requests[1]


def test_the_model_is_told_what_a_replay_could_not_restore(provider, tools):
    provider.script(
        code("import uuid\nticket = uuid.uuid4().hex\nprint(ticket)"),
        code("got = order(ticket)"),
        NO_CREDIT,
        final("6 * 7"),
    )
    run(provider, tools=tools)
    result = run(provider, tools=tools)[1].results["t0"]
    assert (result.answer, result.flags) == ("42", ["state_lost"])
    assert "`import uuid` printed something else" in last_prompt(provider)
    assert "`got = order(ticket)` failed" in last_prompt(provider)
    assert len(Path("orders.txt").read_text(encoding="utf-8").split()) == 1


def test_finished_votes_and_the_format_pass_are_kept(provider, votes_in_turn):
    draft = final("'There were ' + str(42) + ' in all'")
    provider.script(
        draft, NO_CREDIT, "42", final("6 * 8"), NO_CREDIT, final("6 * 9"), NO_CREDIT, final("8 * 6")
    )
    for _ in range(3):
        paused, stored = run(provider, votes=3)
        assert (bool(paused), stored.results) == (True, {})
    stored = run(provider, votes=3)[1]
    assert (stored.results["t0"].votes, stored.results["t0"].answer) == (["42", "48", "54"], "48")
    assert (len(provider.requests), summarise(stored)["input_tokens"]) == (8, 50)


def test_outside_a_run_the_draft_stands_when_the_format_pass_has_no_credit(provider):
    provider.script(final("'There were ' + str(42) + ' or 43 in all'"), NO_CREDIT)
    answer = GaiaAgent(AgentConfig(model="test", base_url=provider.url)).answer("How many?")
    assert (answer.formatted, len(provider.requests)) == ("There were 42 or 43 in all", 2)


def test_a_budget_pauses_between_two_steps(provider):
    provider.script(code("n = 6"), code("n *= 7"), final("n"))
    paused, stored = run(provider, budget=Budget(max_tokens=24))
    assert ("--token-budget" in paused, stored.results, len(provider.requests)) == (True, {}, 2)
    assert (run(provider)[1].results["t0"].answer, len(provider.requests)) == ("42", 3)


def test_the_limit_on_tokens_counts_those_before_the_pause(provider):
    provider.script(code("n = 6"), NO_CREDIT, code("n *= 7"), final("n"))
    run(provider, token_limit=24)
    result = run(provider, token_limit=24)[1].results["t0"]
    assert (result.answer, result.stopped_by) == ("42", "token_limit")


def test_a_long_outage_pauses_after_three_tasks_and_loses_no_step(provider):
    provider.script(code("n = 42"), refusal(503, "Down"))
    questions = [f"How many {n}?" for n in range(5)]
    paused, stored = run(provider, *questions, retry_deadline=0)
    assert "3 tasks in a row" in paused
    assert (summarise(stored)["errors"], summarise(stored)["pending"]) == (3, 2)
    provider.script(lambda request: final("n" if len(request["messages"]) > 2 else "6 * 7"))
    paused, stored = run(provider, *questions, retry_deadline=0)
    assert [result.task_id for result in stored.attempts[3:]] == ["t3", "t4", "t0", "t1", "t2"]
    assert (paused, summarise(stored)["input_tokens"]) == (None, 60)
    assert len(stored.steps(stored.results["t0"])) == 2


def test_a_refused_request_is_tried_once_more_and_then_the_task_starts_again(provider):
    provider.script(code("n = 1"), *[refusal(400, "Filtered")] * 2, final("6 * 7"))
    assert [run(provider)[1].results["t0"].answer for _ in range(3)] == [None, None, "42"]
    assert [len(request["messages"]) for request in provider.requests] == [2, 4, 4, 2]


def test_a_changed_question_does_not_use_the_record(provider):
    provider.script(code("n = 1"), NO_CREDIT, final("'n' in dir()"))
    run(provider, "Is it old?")
    stored = run(provider, "Is it new?")[1]
    assert (stored.results["t0"].answer, summarise(stored)["input_tokens"]) == ("No", 20)


def test_a_record_from_someone_else_cannot_write_outside_the_workspace(provider, tools, tmp_path):
    provider.script(code("order('rope')"), NO_CREDIT, final("6 * 7"))
    run(provider, tools=tools)
    [record] = records()
    planted = json.dumps({str(tmp_path / "planted"): "eA=="})
    text = record.read_text(encoding="utf-8").replace('"files": {}', f'"files": {planted}')
    record.write_text(text, encoding="utf-8")
    assert run(provider, tools=tools)[1].results["t0"].flags == ["state_lost"]
    assert not (tmp_path / "planted").exists()


def test_cached_input_is_counted_and_priced(provider):
    reply = completion(final("6 * 7"))
    reply["usage"] = {"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 900}}
    provider.script(Http(body=reply))
    summary = summarise(run(provider, input_price=10, output_price=50, cached_price=1)[1])
    assert (summary["cached_tokens"], summary["cost"]) == (900, pytest.approx(0.0019))


def test_a_stored_record_is_still_replayed(provider):
    shutil.copytree(ROOT / "tests/data/run_format_1/killed", "run")
    assert summarise(read_run(Path("run")))["input_tokens"] == 20
    provider.script(final("n"))
    stored = run(provider)[1]
    assert (stored.results["t0"].answer, summarise(stored)["input_tokens"]) == ("42", 30)


def ten_steps(request):
    done = len(request["messages"]) // 2 - 1
    if done == 9:
        return final("total + len(open('log.txt').read())")
    add = f"total = globals().get('total', 0) + order('item{done}')['size'][0] * {done}"
    return code(f"{add}\nopen('log.txt', 'a').write('x')\nprint(total)")


@pytest.fixture
def command(provider, tools, tmp_path, monkeypatch):
    Path("tasks.jsonl").write_text('{"task_id": "a", "Question": "How many?"}', encoding="utf-8")
    monkeypatch.setenv("GAIA_AGENT_TOOLS", tools[0])
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    return ["eval", "tasks.jsonl", "--out", "run", "--json", *provider.flags]


@pytest.mark.slow
@posix
@pytest.mark.parametrize("seed", range(int(os.environ.get("KILLS", 2))))
def test_a_task_that_is_killed_at_a_random_moment(provider, command, seed):
    chance, reached = random.Random(seed), threading.Event()
    step, delay = chance.randint(1, 10), chance.uniform(0, 0.03)

    def reply(request):
        if len(provider.requests) == step:
            reached.set()
        return ten_steps(request)

    provider.script(reply)
    with start(*command) as process:
        assert reached.wait(100)
        time.sleep(delay)
        process.kill()
    sent = len(provider.requests)
    assert summarise(read_run(Path("run")))["input_tokens"] in (10 * sent, 10 * (sent - 1))
    assert json.loads(cli(*command).stdout)["input_tokens"] == 100
    assert read_run(Path("run")).results["a"].answer == "189"
    asked = Counter(len(request["messages"]) for request in provider.requests)
    ordered = Counter(Path("orders.txt").read_text(encoding="utf-8").split())
    assert (len(asked), len(ordered)) == (10, 9)
    assert asked.total() + ordered.total() <= 10 + 9 + 1  # One of them may have been under way.
    logged = [len(call["messages"]) for call in read_run(Path("run")).calls("a").calls]
    assert (set(logged), Counter(logged) <= asked) == (set(asked), True)
    assert audit(read_run(Path("run"))) == {}
    assert (records(), list(Path("temp").iterdir())) == ([], [])


@pytest.mark.slow
@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_other_signals_stop_a_run_as_ctrl_c_does(provider, command, name):
    provider.script(code("n = 42"), code("open('busy', 'w')\nwhile True: pass"))
    # The tests themselves may be running under nohup.
    with start(
        *command, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    ) as process:
        eventually(lambda: list(Path("temp").rglob("busy")))
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, name))
        printed, said = process.communicate(timeout=60)
    assert (process.returncode, json.loads(printed)["input_tokens"]) == (1, 20)
    assert "The same command resumes" in said
    assert children
    assert not any(is_alive(child.pid) for child in children)
    assert list(Path("temp").iterdir()) == []
