"""Stand-ins for a model. They test plumbing, and say nothing about accuracy."""

import json
import os
import select
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest
from smolagents import ChatMessage, Model, TokenUsage

from agent.models.embedded.weights import converted_gguf
from agent.models.messages import text_of

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "cli"]
TEST_DATA = ROOT / os.environ.get("TEST_DATA", "test-data")
"""Other people's files, which may not be committed."""


def needs_data(name):
    """A mark that skips a test if `TEST_DATA` has no such folder."""
    return pytest.mark.skipif(not (TEST_DATA / name).is_dir(), reason=f"TEST_DATA has no {name}/.")


def needs(repo):
    if not (os.environ.get("CI") or converted_gguf(repo).exists()):
        pytest.skip(f"{repo} is not downloaded. Set CI=1 to download it.")


def code(source):
    return f"```python\n{source}\n```"


def final(value):
    return code(f"final_answer({value})")


class Scripted(Model):
    """Gives its replies in turn and repeats the last. A reply may be an exception or a function."""

    def __init__(self, *replies):
        super().__init__(model_id="scripted")
        self.replies = list(replies)
        self.calls = []
        self.options = []

    def generate(self, messages, **options):
        texts = [text_of(message) for message in messages]
        self.calls.append(texts)
        self.options.append(options)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, Exception):
            raise reply
        content = reply(texts) if callable(reply) else reply
        return ChatMessage("assistant", content, token_usage=TokenUsage(10, 2))


@dataclass
class Http:
    """A raw reply from the provider."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    drip: float = 0
    drop: bool = False


@dataclass
class Stream:
    """Server-sent events. A dict is a chunk, a string is sent as it is, and a number is a pause."""

    events: object


def chunk(content=None, finish_reason=None, **delta):
    return {"choices": [{"delta": {"content": content, **delta}, "finish_reason": finish_reason}]}


def streamed(content, finish_reason="stop", usage=None):
    text = content or ""
    halves = map(chunk, (text[: len(text) // 2], text[len(text) // 2 :]))
    counts = {"choices": [], "usage": usage or completion("")["usage"]}
    return Stream([*halves, chunk(None, finish_reason), counts, "data: [DONE]\n\n"])


def completion(content):
    message = {"role": "assistant", "content": content}
    usage = {"prompt_tokens": 10, "completion_tokens": 2}
    return {"choices": [{"index": 0, "message": message}], "usage": usage}


def calls(*sources, notes=None, **delta):
    """A streamed reply that calls the tool `python` with each piece of code."""
    made = [
        {"index": n, "id": f"call{n}", "function": {"name": "python", "arguments": json.dumps(own)}}
        for n, own in enumerate({"code": source} for source in sources)
    ]
    return Stream([chunk(notes, tool_calls=made, **delta), *streamed("", "tool_calls").events[2:]])


def refusal(status, message, **headers):
    return Http(status, {"error": {"message": message}}, headers)


class Provider(ThreadingHTTPServer):
    """An OpenAI-shaped server on loopback, scripted like `Scripted`. It streams when asked to."""

    daemon_threads = True

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.flags = ["--model", "test", "--base-url", self.url]
        self.replies = [final("6 * 7")]
        self.requests = []
        self.headers = []
        self.paths = []
        self.listing = None
        self.pages = {}  # The JSON of other GET routes, by path.
        self.keeps_open = False  # Whether it speaks HTTP/1.1, and so takes further requests.
        self.ports = []  # The client's port for each request.
        self.hung_up = threading.Event()  # A client closed a request that was in a pause.
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *replies):
        self.replies = list(replies)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    @property
    def protocol_version(self):
        return "HTTP/1.1" if self.server.keeps_open else "HTTP/1.0"

    def do_POST(self):
        server = self.server
        server.ports.append(self.client_address[1])
        request = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(request) if request.startswith(b"{") else request
        server.requests.append(request)
        server.headers.append(self.headers)
        server.paths.append(self.path)
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        reply = reply(request) if callable(reply) else reply
        if not isinstance(reply, Http | Stream):
            wants_stream = isinstance(request, dict) and request.get("stream")
            can_stream = wants_stream and isinstance(reply, str | None)
            reply = streamed(reply) if can_stream else Http(body=completion(reply))
        (self.stream if isinstance(reply, Stream) else self.respond)(reply)

    def stream(self, reply):
        has_begun = False
        for event in reply.events:
            if isinstance(event, int | float):
                if select.select([self.connection], [], [], event)[0]:
                    self.server.hung_up.set()
                    self.close_connection = True
                    return
                continue
            if not has_begun:
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream; charset=utf-8")
                if self.server.keeps_open:
                    self.send_header("Transfer-Encoding", "chunked")
                self.end_headers()
                has_begun = True
            text = event if isinstance(event, str) else f"data: {json.dumps(event)}\n\n"
            self.write_piece(text.encode())
        self.write_piece(b"")

    def write_piece(self, piece):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece) if self.server.keeps_open else piece)

    def do_HEAD(self):
        """As the Hub, it serves no file."""
        self.respond(Http(403))

    def do_GET(self):
        """It lists its models. As the Hub, it says that every model transcribes speech."""
        if self.path in self.server.pages:
            page = self.server.pages[self.path]
            self.respond(page if isinstance(page, Http) else Http(body=page))
            return
        if "/v1/models" in self.path:
            self.respond(Http(body=self.server.listing) if self.server.listing else Http(404))
            return
        task = "automatic-speech-recognition"
        mapping = {"hf-inference": {"status": "live", "providerId": "p", "task": task}}
        self.respond(
            Http(body={"id": "m", "pipeline_tag": task, "inferenceProviderMapping": mapping})
        )

    def respond(self, reply):
        if reply.drop:
            self.close_connection = True
            return
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        for piece in [body[i : i + 1] for i in range(len(body))] if reply.drip else [body]:
            self.wfile.write(piece)
            self.server.closing.wait(reply.drip)

    def log_message(self, *args):
        pass


def start(*args, command=COMMAND, **options):
    """Start the command line in the test's folder."""
    return subprocess.Popen(
        [*command, *map(str, args)],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        **options,
    )


def cli(*args, timeout=120):
    with start(*args) as process:
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        finally:
            process.kill()
    return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def write_tasks(path, count):
    """Task N asks for N + N."""
    rows = [
        {"task_id": f"t{n}", "Question": f"What is {n} + {n}?", "Final answer": str(2 * n)}
        for n in range(1, count + 1)
    ]
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path


def adds_up(request):
    """Answers the tasks of `write_tasks`."""
    return final(request["messages"][1]["content"].removeprefix("What is ").rstrip("?"))


def skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(f"CI must run this test: {reason}")
    pytest.skip(reason)
