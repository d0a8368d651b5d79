"""The page in a process of its own, and a browser tab on it."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from agent.models.remote.providers import PROVIDERS
from tests.eval.course.hosting import CODE
from tests.helpers import ROOT, eventually

expect.set_options(timeout=60_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(folder, hub, *flags, variables=None, python=sys.executable):
    """Start app.py in `folder`, with none of the user's settings, and yield its address."""
    port = free_port()
    ours = ("GAIA_AGENT_", "GRADIO_", "HF_", "HUGGING_FACE_", "PYTHONPATH")
    ours += (*(f"{name.upper()}_" for name in PROVIDERS), "GOOGLE_API_")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(ours) and not name.endswith("_API_KEY")
    }
    environment |= {"HF_HOME": str(folder / "hf"), "GRADIO_TEMP_DIR": str(folder / "gradio")}
    environment |= {"GRADIO_SERVER_PORT": str(port), "NO_PROXY": "127.0.0.1,localhost"}
    script = Path(__file__).with_name("offline.py")
    command = [python, "-u", script, ROOT / "app.py", hub.server_port, *flags]
    log = folder / "page.log"
    with (
        log.open("wb") as file,
        subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=environment | (variables or {}),
            stdout=file,
            stderr=file,
        ) as process,
    ):
        try:
            started = f"http://127.0.0.1:{port}".encode()
            eventually(lambda: started in log.read_bytes() or process.poll() is not None, 300)
            assert process.poll() is None, log.read_text(encoding="utf-8")
            yield started.decode()
        finally:
            process.kill()
    assert not (folder / "contacted.txt").exists()
    # On a Space, Gradio's thread for hot reloading ends noisily without the `spaces` package.
    logged = log.read_text(encoding="utf-8")
    assert logged.count("Traceback") == logged.count("RuntimeError: `spaces` package"), logged


@contextmanager
def visiting(browser, url, *, excused=(), **options):
    """A tab with cookies of its own. It reaches only loopback, and asks for no more than that."""
    outside = []
    with browser.new_context(**options) as context:
        context.route(
            lambda address: not address.startswith("http://127.0.0.1:"),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto(url)
        yield page
    unexpected = [address for address in outside if not address.startswith(excused)]
    assert not unexpected, unexpected


def press(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).click()


def choose(page, box, option):
    page.get_by_label(box).click()
    page.get_by_role("option", name=option, exact=True).click()


def download(page, target):
    with page.expect_download() as saved:
        press(page, "Download the run")
    saved.value.save_as(target)
    return target


def upload_run(page, file):
    with page.expect_file_chooser() as chooser:
        press(page, "Upload a run")
    chooser.value.set_files(file)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def upload(page, place, *files):
    """Choose files in the box with the id `place`, and wait until they have arrived."""
    page.locator(f"#{place} input[type=file]").set_input_files(files)
    expect(page.locator(f"#{place} a[download]")).to_have_count(len(files))


def ask(page, question):
    open_tab(page, "Ask")
    page.get_by_role("textbox", name="Question").fill(question)
    press(page, "Ask")


class Held:
    """A scripted reply that waits until the test lets it go."""

    def __init__(self, reply):
        self.reply, self.release = reply, threading.Event()

    def __call__(self, request):
        self.release.wait(120)
        return self.reply(request) if callable(self.reply) else self.reply


def alert(page):
    return page.get_by_role("alert").filter(visible=True)


def finish(page, button, *answers):
    """Press `button`, and wait until the job has ended with these answers in the table."""
    before = page.locator("#tasks").evaluate(
        "tasks => tasks.querySelector('[data-round]')?.dataset.round ?? ''"
    )
    press(page, button)
    expect(page.locator(f"#tasks [data-round]:not([data-round='{before}'])")).to_be_visible()
    expect(page.locator("#course-status .busy")).to_have_count(0)
    expect(page.locator("#tasks .answer")).to_have_text(list(answers))


def review(page):
    page.get_by_label("User name").fill("ada")
    page.get_by_label("Agent code").fill(CODE)
    press(page, "Review")
