"""Every guard holds in the browser. The only private address used is this test's own server."""

import base64
import hashlib
import json
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
import yaml

from agent import AgentConfig, CancelledError, GaiaAgent
from eval.run.setup_checks import check_browser
from tests.browser import chromium_path
from tests.helpers import Http, Scripted, code, final, skip_outside_ci
from tests.internet import html, redirect, toolbox
from tools import InputError
from tools.base.record import Record
from tools.base.temporary import TemporaryFolder
from tools.sandbox.confine import sandbox_level
from tools.web.browser import find
from tools.web.browser.chromium import shared_chromium
from tools.web.browser.jail import HOME, write_launcher
from tools.web.browser.proxy import server as proxy
from tools.web.http import transport
from tools.web.http.errors import RefusedError, WebError

pytestmark = pytest.mark.slow

QUESTION = "In which year did Mara Voss first light the Quillon kiln in the valley?"
PAGE = html("<p>The lighthouse keeper's log for the winter.</p>")


@pytest.fixture(autouse=True)
def _needs_chromium():
    chromium_path()


def browsers(parent=None):
    """The main process of each Chromium below `parent`."""
    found = []
    for child in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.Error):
            command = " ".join(child.cmdline())
            if "--remote-debugging-pipe" in command and "--type=" not in command:
                found += [child] * ("spki-list" in command)
    return found


def ends(process):
    with suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if process.status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.1)
        else:
            return False
    return True


def test_no_way_leads_to_a_private_address(internet):
    private = internet.url
    with closing(socket.socket(type=socket.SOCK_DGRAM)) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        page = f"""<p>A page with many ways in. <a href={private}/link>Link</a>
            <iframe src={private}/frame></iframe><img src={private}/image><script>
            fetch('{private}/fetch'); fetch('/hop'); navigator.sendBeacon('{private}/beacon');
            new WebSocket('{private.replace("http", "ws")}/socket');
            new Worker(URL.createObjectURL(new Blob(["fetch('{private}/worker')"])));
            const peer = new RTCPeerConnection(
              {{iceServers: [{{urls: 'stun:127.0.0.1:{udp.getsockname()[1]}'}}]}});
            peer.createDataChannel(''); peer.setLocalDescription();
            setTimeout(() => {{}}, 1000)</script>"""
        internet.serve("a.example/", html(page))
        internet.serve("a.example/hop", redirect("http://b.example/hop"))
        internet.serve("b.example/hop", redirect(f"{private}/redirect"))
        with toolbox() as tools:
            assert "requests failed" in tools.browser_open("http://a.example")
            with pytest.raises(RefusedError, match="private"):
                tools.browser_click("Link")
            assert "many ways in" in tools.browser_read()
            for url in (
                "https://a.example/hop",
                private,
                private.replace("127.0.0.1", "localhost"),
            ):
                with pytest.raises(RefusedError, match="private"):
                    tools.browser_open(url)
        with pytest.raises(BlockingIOError):
            udp.recv(100)
    assert {request.address.partition("/")[0] for request in internet.requests} == {
        "a.example",
        "b.example",
    }


def test_a_websocket_works_where_its_address_is_allowed(internet):
    def greet(request):
        key = request.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        headers = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Accept": accept}
        return Http(101, b"\x81\x09High tide", headers)

    script = "new WebSocket('wss://a.example/live').onmessage = e => out.innerText = e.data"
    internet.serve("a.example/", html(f"<p id=out>Loading...</p><script>{script}</script>"))
    internet.serve("a.example/live", greet)
    with toolbox() as tools:
        assert "High tide" in tools.browser_open("a.example")


def test_only_http_and_https(internet, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Under the mat", encoding="utf-8")
    url = secret.as_uri()
    internet.serve(
        "a.example/", html(f"<p>Keys: <a href={url}>File</a><iframe src={url}></iframe>")
    )
    internet.serve("a.example/hop", redirect(url))
    with toolbox() as tools:
        for address in (url, "data:text/html,hi", "about:blank"):
            with pytest.raises(RefusedError, match="Only http"):
                tools.browser_open(address)
        assert "the mat" not in tools.browser_open("a.example") + tools.browser_click("File")
        with pytest.raises(WebError):
            tools.browser_open("a.example/hop")


def test_a_sites_certificate_is_checked(internet, monkeypatch):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    monkeypatch.delenv("CURL_CA_BUNDLE", raising=False)
    with toolbox() as tools, pytest.raises(WebError, match="certificate"):
        tools.browser_open("a.example")


def test_the_leak_guard_sees_what_is_rendered(internet):
    hidden = base64.b64encode(f"{QUESTION} 1821".encode()).decode()
    show = f"document.body.innerText = atob('{hidden}')"
    internet.serve("a.example/shell", html(f"<script>{show}</script>"))
    internet.serve("a.example/frame", html("<p>A frame:<iframe src=/shell></iframe>"))
    internet.serve("a.example/", html(f'<button onclick="{show}">Show</button>'))
    internet.serve("a.example/hop", redirect("https://huggingface.co/datasets/a/b"))
    with toolbox(QUESTION) as tools:
        tools.browser_open("a.example")
        with pytest.raises(RefusedError, match="withheld"):
            tools.browser_click("Show")
        with pytest.raises(InputError, match="No page is open"):
            tools.browser_screenshot()
        for tool, path in [
            ("visit_page", "shell"),
            ("browser_open", "frame"),
            ("browser_open", "hop"),
        ]:
            with pytest.raises(RefusedError, match="withheld"):
                getattr(tools, tool)(f"a.example/{path}")
    assert not internet.asked("huggingface.co")


def test_requests_are_paced_and_limited_in_size(internet, monkeypatch):
    many = "for (let n = 0; n < 9; n++) fetch('/api?' + n)"
    internet.serve("a.example/", html(f"<p>Nine requests.<script>{many}</script>"))
    internet.serve("a.example/large", html("x" * 6000))
    internet.serve("a.example/many", html("".join(f"<iframe src=/{n}></iframe>" for n in "abc")))
    for name in "abc":
        internet.serve(f"a.example/{name}", html("x" * 4000))
    with toolbox() as tools:
        tools.browser_open("a.example")
        assert internet.asked("a.example/api")[-1].time - internet.requests[0].time >= 1.5
        monkeypatch.setattr(transport, "MAX_BYTES", 5000)
        monkeypatch.setattr(proxy, "MAX_BYTES_A_STEP", 9000)
        with pytest.raises(WebError, match="larger than the limit"):
            tools.browser_open("a.example/large")
        assert "in one step" in tools.browser_open("a.example/many")


def test_a_page_that_hangs_or_crashes_costs_one_step(internet):
    internet.serve("a.example/", PAGE)
    internet.serve("a.example/hang", html("<p>Wait<script>while (true);</script>"))
    with toolbox() as tools:
        tools.browser_open("a.example")
        tools.agent.web_tools.web.timeout = 2
        with pytest.raises(WebError, match="did not respond in 2 s"):
            tools.browser_open("a.example/hang")
        tools.agent.web_tools.web.timeout = 60
        assert "keeper" in tools.browser_open("a.example")
        (browser,) = browsers()
        renderers = [
            p for p in browser.children(True) if "--type=renderer" in " ".join(p.cmdline())
        ]
        for processes in (renderers, [browser]):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            with pytest.raises(WebError, match="crashed"):
                tools.browser_read()
            assert "keeper" in tools.browser_open("a.example")


def test_workers_share_one_browser_which_ends_with_the_agent(internet):
    internet.serve("a.example/", lambda request: html(f"<p>Browsers now: {len(browsers())}."))
    model = Scripted(final("browser_open('a.example', whole=True)[-2]"))
    config = AgentConfig(answer_checks=False)
    with GaiaAgent(config, model=model) as agent, ThreadPoolExecutor(3) as pool:
        assert list(pool.map(agent, ["How many browsers?"] * 3)) == ["1"] * 3
        (browser,) = browsers()
    assert ends(browser)


def test_a_resumed_task_repeats_no_action_and_is_told_to_open_its_page_again(internet):
    class Kept(Record):
        is_kept = True

        def save(self, entry):
            entries.append(json.dumps(entry))

    internet.serve("a.example/", html("<p>The keeper's log. <button>More</button>"))
    entries, config = [], AgentConfig(answer_checks=False)
    first = code("page = browser_open('a.example')\nbrowser_screenshot()")
    with GaiaAgent(config, model=Scripted(first, CancelledError("Paused."))) as agent:
        with pytest.raises(CancelledError):
            agent.answer("Whose log is it?", record=Kept())
        (browser,) = browsers()
        assert not shared_chromium(chromium_path())._browser.contexts
    assert ends(browser)
    model = Scripted(
        code("open('screenshot.png')\nbrowser_click('More')"), final("'keeper' in page")
    )
    with GaiaAgent(config, model=model) as agent:
        answer = agent.answer("Whose log is it?", record=Kept(map(json.loads, list(entries))))
    assert "a pause or a crash has closed it" in answer.steps[1].error
    assert "state_lost" in answer.flags
    assert [request.address for request in internet.requests].count("a.example/") == 1


def test_the_browser_ends_with_a_process_that_is_killed(internet, request):
    internet.serve(f"{internet.url}/", PAGE)
    program = f"""from tests.internet import toolbox
with toolbox(allow_private_hosts=True) as tools:
    print(len(tools.browser_open({internet.url!r})), flush=True)
    input()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=request.config.rootpath, **pipes
    ) as run:
        assert int(run.stdout.readline())
        (browser,) = browsers(run.pid)
        run.kill()
    assert ends(browser)


def test_with_no_browser_the_prompt_offers_none_and_doctor_says_how_to_get_one(monkeypatch):
    assert "browser_open(" in GaiaAgent(model=Scripted("")).system_prompt
    turned_off = AgentConfig(**yaml.safe_load("browser: off"))
    assert "browser_" not in GaiaAgent(turned_off, model=Scripted("")).system_prompt
    monkeypatch.setattr(find, "_usual_places", list)
    assert "browser_" not in GaiaAgent(model=Scripted("")).system_prompt
    finding = check_browser(AgentConfig())
    assert finding.status == "note"
    assert "-m playwright install" in finding.fix
    assert check_browser(AgentConfig(browser="no-such-program")).status == "problem"


def test_doctor_starts_the_browser(tmp_path):
    assert check_browser(AgentConfig()).status == "ok"
    assert shared_chromium(chromium_path()).sandbox != "no"
    assert check_browser(AgentConfig(browser=sys.executable)).status == "problem"


def test_a_browser_that_playwright_installed_is_found(tmp_path, monkeypatch):
    program = tmp_path / "chromium-1200" / "chrome-linux64" / "chrome"
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    assert str(program) in find._usual_places()


def test_an_idle_browser_and_a_form_send_nothing_of_their_own(internet):
    form = """<form method=post action=/in><label>Name <input name=name></label>
        <input name=email type=email><input autocomplete=street-address>
        <input type=password aria-label=Password><button>Sign in</button></form>"""
    internet.serve("a.example/", html(form))
    internet.serve("a.example/in", PAGE)
    with toolbox() as tools:
        tools.browser_open("a.example")
        tools.browser_type("Password", "made-up")
        assert "keeper" in tools.browser_click("Sign in")
        time.sleep(3)
    assert {request.address.partition("/")[0] for request in internet.requests} == {"a.example"}


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere Chromium has its own sandbox.")
def test_in_our_sandbox_chromium_reads_and_writes_none_of_the_users_files(tmp_path):
    if sandbox_level() != "full":
        skip_outside_ci("This kernel has no Landlock.")
    (diary := tmp_path / "diary.txt").write_text("Under the mat", encoding="utf-8")

    def printed(path, folder):
        command = [write_launcher(chromium_path(), folder), "--headless", "--no-sandbox"]
        command += ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
        command += [f"--screenshot={tmp_path / 'out.png'}", "--dump-dom", path.as_uri()]
        return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout

    with TemporaryFolder() as folder:
        assert "Under the mat" not in printed(diary, folder)
        assert "Under the mat" in printed(Path(shutil.copy(diary, folder / HOME)), folder)
    assert not (tmp_path / "out.png").exists()
