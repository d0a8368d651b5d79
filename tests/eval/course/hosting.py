"""Scoring services on loopback: the real one, and one that misbehaves to order."""

import json
import re
import socket
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import uvicorn

from eval import load_tasks
from eval.course.instructor.assignment import Assignment
from eval.course.instructor.gradebook import Gradebook
from eval.course.instructor.server import create_app
from tests.helpers import Http, _Handler, start

CODE = "https://example.org/agent"


@contextmanager
def hosted(tasks, port=0, **rules):
    """The app of `course serve`, in this process. Yields its address."""
    assignment = Assignment({task.task_id: task for task in load_tasks(tasks)}, **rules)
    gradebook = Gradebook(Path("submissions.sqlite").absolute())
    gradebook.open_for(assignment)
    server = uvicorn.Server(uvicorn.Config(create_app(assignment, gradebook), log_level="error"))
    with socket.create_server(("127.0.0.1", port)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


class Instructor(ExitStack):
    """Serves one assignment after another at the same address."""

    def __init__(self, port=0):
        super().__init__()
        self.port = port

    def serve(self, *numbers, files=(), **rules):
        """Task tN asks for the Nth number plus itself. None leaves that task out."""
        rows = [
            {"task_id": f"t{n}", "question": f"What is {x} + {x}?", "answer": str(2 * x)}
            for n, x in enumerate(numbers, 1)
            if x is not None
        ]
        rows += [
            {"task_id": "f1", "question": "How many jars?", "answer": "43", "file_name": name}
            for name in files
        ]
        Path("tasks.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        self.close()
        self.url = self.enter_context(hosted("tasks.jsonl", self.port, **rules))
        self.port = int(self.url.rpartition(":")[2])


@contextmanager
def served(*args):
    """`course serve` itself. Yields its address, and ends it as `kill -9` does."""
    with start("course", "serve", *args, "--port", 0) as process:
        try:
            line = next(line for line in process.stderr if line.startswith("Serving"))
            yield re.search(r"http://\S+", line)[0]
        finally:
            process.kill()


@contextmanager
def scripted(routes):
    """Each path gives its `Http` replies in turn and repeats the last. Any other is a 404."""

    class Handler(BaseHTTPRequestHandler):
        respond = _Handler.respond
        log_message = _Handler.log_message

        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.seen.append((self.command, self.path, self.headers.get("Authorization")))
            replies = routes.get(self.path, [Http(404, {"detail": "No file path associated"})])
            self.respond(replies.pop(0) if len(replies) > 1 else replies[0])

        do_HEAD = do_POST = do_GET  # noqa: N815

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.seen, server.closing = [], threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        yield server
        server.shutdown()
