"""`report --live`: the real command, beside a real run, in a real browser."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from agent import AgentConfig
from cli.main import main
from eval import Task
from eval.report.html.live import Follower
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.result import Result
from eval.store.run_folder import open_run
from eval.tasks.task import TaskSet
from tests.browser import chromium
from tests.eval.made_up import scored
from tests.helpers import code, eventually, final, start

expect.set_options(timeout=60_000)


@contextmanager
def serving(*flags):
    with start("report", "run", "--live", "--json", *flags) as server:
        try:
            yield json.loads(server.stdout.readline())["url"], server
        finally:
            server.kill()


@pytest.mark.slow
def test_the_page_follows_a_run_and_keeps_the_readers_place(provider):
    gates = [threading.Event(), threading.Event()]

    def after(gate, reply):
        return lambda request: gate.wait(100) and reply

    second, last = after(gates[0], code("print('second')")), after(gates[1], final("6 * 7"))
    provider.script(code("print('first')"), second, last)
    tasks = TaskSet("mine", [Task("a/1", "How many?", "42"), Task("b", "And now?", "41")])
    solver, errors = Solver(AgentConfig(model="test", base_url=provider.url)), []
    with ThreadPoolExecutor() as pool, chromium() as browser:
        running = pool.submit(run_tasks, Path("run"), tasks, solver)
        try:
            eventually(lambda: len(provider.requests) == 2)
            with serving() as (url, server):
                page = browser.new_page()
                page.on("pageerror", lambda error: errors.append(error))
                page.goto(url)
                results = page.locator("td[data-column=result]")
                expect(results).to_have_text(["In progress1 step so far", "Pending"])
                page.fill("#search", "how many")
                page.click("#tasks .id")
                page.get_by_text("What the model saw").click()
                gates[0].set()
                expect(page.locator("dialog")).to_contain_text("Step 2 ")
                expect(page.locator(".message").first).to_be_visible()
                gates[1].set()
                expect(page.locator(".big").first).to_have_text("50.0%")
                expect(page.locator("dialog .tag")).to_have_text("Right")
                page.click("#close")
                assert page.inner_text("#shown") == "1 of 2"
                page.fill("#search", "```python")  # Only a model call has the fence.
                expect(page.locator("#shown")).to_have_text("2 of 2")
                page.locator("[data-result=wrong_content]").click()
                expect(page.locator("td[data-column=answer]")).to_have_text(["42"])
                server.kill()
                expect(page.get_by_role("alert")).to_contain_text("has stopped")
        finally:
            for gate in gates:
                gate.set()
        assert (running.result(), errors) == (None, [])


@pytest.mark.slow
def test_the_filter_for_tasks_in_progress_stays_between_tasks():
    run = scored(Path("run"), "--")

    def add(result):
        with open_run(run.folder, run.info, []) as writer:
            writer.append(result)

    add(Result.failure("t1", "Paused", "paused"))
    with serving() as (url, _), chromium() as browser:
        page = browser.new_page()
        page.goto(url)
        page.select_option("#result", "started")
        expect(page.locator("#tasks .id")).to_have_text(["t1"])
        add(Result(task_id="t1", status="answered", answer="oak"))
        expect(page.locator("#shown")).to_have_text("0 of 2")
        add(Result.failure("t2", "Paused", "paused"))
        expect(page.locator("#tasks .id")).to_have_text(["t2"])
        add(Result.failure("t2", "Failed"))
        page.select_option("#result", "error")
        add(Result(task_id="t2", status="answered", answer="oak"))
        expect(page.locator(".big").first).to_have_text("100.0%")
        assert (page.input_value("#result"), page.inner_text("#shown")) == ("error", "0 of 2")


def test_only_tasks_that_changed_are_sent_again():
    def data(page):
        return json.loads(page.split(b'id="data">')[1].split(b"</script>")[0])

    run = scored(Path("run"), "1--")
    follower = Follower(run.folder)
    version = data(follower.page())["version"]
    assert follower.page(version) is None
    with open_run(run.folder, run.info, []) as writer:
        writer.append(Result(task_id="t3", status="answered", answer="oak"))
    assert [task["id"] for task in data(follower.page(version))["tasks"]] == ["t3"]
    assert len(data(follower.page())["tasks"]) == 3


def test_a_shareable_page_for_this_computer_that_outlives_a_damaged_file():
    scored(Path("run"), "10")
    with serving("--shareable") as (url, _):
        assert url.startswith("http://127.0.0.1:")
        page = requests.get(url, timeout=60)
        assert ("50.0%" in page.text, "locker" in page.text) == (True, False)
        assert requests.get(f"{url}calls?task=t1", timeout=60).status_code == 404
        assert requests.get(url, headers={"Host": "other.test"}, timeout=60).status_code == 400
        sound = Path("run/run.json").read_bytes()
        Path("run/run.json").write_bytes(b"{")
        assert "run.json is damaged" in requests.get(url, timeout=60).json()["detail"]
        Path("run/run.json").write_bytes(sound)
        assert "50.0%" in requests.get(url, timeout=60).text


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("missing --live", "not a run folder"),
        ("run --live --html", "Choose one"),
        ("run --live --port 70000", "Cannot listen on port 70000"),
        ("run --live --port {taken}", "Cannot listen on port"),
    ],
)
def test_what_cannot_be_served_is_refused(capsys, arguments, reason):
    scored(Path("run"), "1")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["report", *arguments.format(taken=taken.getsockname()[1]).split()]) == 2
    assert reason in capsys.readouterr().err
