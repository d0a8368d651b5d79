"""A Hub on loopback that serves one gated dataset of made-up tasks, in GAIA's layout."""

import hashlib
import io
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pyarrow
import pyarrow.parquet
import yaml

from eval.tasks.hub import GAIA_REVISION

MEMBER, STRANGER = "hf_member", "hf_stranger"
CONFIGS = [
    {
        "config_name": f"2023_{name}",
        "data_files": [
            {"split": split, "path": f"2023/{split}/metadata{suffix}.parquet"}
            for split in ("test", "validation")
        ],
    }
    for name, suffix in [("all", ""), ("level1", ".level1")]
]


def row(task_id, level, answer, *, file="", steps="2", tools="1", split="validation"):
    return {
        "task_id": task_id,
        "Question": f"What is in locker {task_id}?",
        "Level": str(level),
        "Final answer": answer,
        "file_name": file,
        "file_path": file and f"2023/{split}/{file}",
        "Annotator Metadata": {"Steps": "Look", "Number of steps": steps, "Number of tools": tools},
    }


VALIDATION = [
    row("a", 1, "007", file="a.txt"),
    row("b", 1, "1.50", steps="6"),
    row("c", 1, "oak", tools="1. a ruler"),
    row("d", 2, "elm", file="d.csv"),
    row("e", 3, "ash", file="lost.pdf"),
]
TEST = [
    row("0-0-0-0-0", 1, "?"),
    *(
        row(f"{level}-{n}", level, "?")
        for level, rows in {1: 92, 2: 159, 3: 49}.items()
        for n in range(rows)
    ),
]


def parquet(rows):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file)
    return file.getvalue()


FILES = {
    "README.md": f"---\n{yaml.safe_dump({'configs': CONFIGS})}---\n".encode(),
    "2023/validation/a.txt": b"007",
    "2023/validation/d.csv": b"tree\nelm\n",
    "2023/validation/metadata.parquet": parquet(VALIDATION),
    "2023/validation/metadata.level1.parquet": parquet(VALIDATION[:3]),
    "2023/test/metadata.parquet": parquet(TEST),
    "2023/test/metadata.level1.parquet": parquet(TEST[:93]),
}


class FakeHub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.paths = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        path = unquote(url.path)
        self.server.paths.append(path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if "/nobody/" in path:
            self.reply(404, code="RepoNotFound")
        elif file := re.fullmatch(r"/datasets/[^/]+/[^/]+/resolve/[^/]+/(.+)", path):
            self.serve(file[1])
        elif tree := re.search(r"/tree/[^/]+/?(.*)", path):
            deep = "recursive=true" in url.query.lower()
            inside = f"{tree[1]}/".lstrip("/")
            names = [name.removeprefix(inside) for name in FILES if name.startswith(inside)]
            shown = {inside + (name if deep else name.split("/")[0]) for name in names}
            self.reply(200, list(map(_entry, shown))) if shown else self.reply(404)
        elif "/paths-info/" in path:
            asked = parse_qs(body).get("paths", [])
            self.reply(200, [_entry(name) for name in asked if name in FILES])
        elif path.endswith("/auth-check"):
            self.serve("2023/test/metadata.parquet")
        else:
            card = {"configs": CONFIGS}
            self.reply(200, {"id": "x/y", "sha": GAIA_REVISION, "gated": "auto", "cardData": card})

    do_HEAD = do_POST = do_GET  # noqa: N815

    def serve(self, name):
        """As on the Hub, a gated dataset's README is public."""
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if token != MEMBER and name != "README.md":
            self.reply(403 if token == STRANGER else 401, code="GatedRepo")
        else:
            self.reply(200, FILES[name]) if name in FILES else self.reply(404)

    def reply(self, status, body=b"", code="EntryNotFound"):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", GAIA_REVISION)
        if status != 200:
            self.send_header("X-Error-Code", code)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *args):
        pass


def _entry(name):
    kind = "file" if name in FILES else "directory"
    return {"type": kind, "path": name, "size": len(FILES.get(name, b"")), "oid": name}
