"""A made-up web. It is a proxy on loopback that answers for every host itself, over TLS too."""

import json
import re
import ssl
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import trustme

from agent import AgentConfig, GaiaAgent
from agent.attempt import Question
from agent.core.limits import Limits
from tests.helpers import Http, Scripted

AUTHORITY = trustme.CA()


@dataclass
class Request:
    address: str
    """The host and the path."""
    query: dict
    headers: object
    body: bytes
    time: float


def html(body, head="", status=200):
    page = f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"
    return Http(status, page, {"Content-Type": "text/html"})


def redirect(url):
    return Http(302, "", {"Location": url})


@contextmanager
def toolbox(question="", task_id=None, **settings):
    """The agent's tools by name, as one attempt of a scored run has them."""
    usual = {"leak_guard": bool(question), "contact": "me@example.org", "web_cache_days": 7}
    config = AgentConfig(**usual | settings)
    with GaiaAgent(config, model=Scripted("")) as agent:
        asked = Question(Limits(config), question, task_id=task_id)
        agent.attempt.begin(asked, agent.attempt.model)
        yield type("Tools", (), {"agent": agent.attempt, **agent.tools})


class Internet(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, authority_file):
        super().__init__(("127.0.0.1", 0), _Handler)
        AUTHORITY.cert_pem.write_to_path(authority_file)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def serve(self, address, *replies):
        """Replies come in turn, and the last is repeated. One may be a function of the request."""
        self.routes[re.sub("^https?://", "", address)] = list(replies)

    def asked(self, start):
        return [request for request in self.requests if request.address.startswith(start)]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


@cache
def _tls_for(host):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    AUTHORITY.issue_cert(host).configure_cert(context)
    return context


class _Handler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        tls = _tls_for(self.path.rpartition(":")[0].rstrip("."))
        with tls.wrap_socket(self.connection, server_side=True) as inside:
            _Handler(inside, self.client_address, self.server)

    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address, query = self.headers["Host"] + url.path, dict(parse_qsl(url.query))
        request = Request(address, query, self.headers, body, time.monotonic())
        self.server.requests.append(request)
        replies = self.server.routes.get(address, [html("Nothing here", status=404)])
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        self.respond(reply if isinstance(reply, Http) else Http(body=reply))

    def do_POST(self):
        self.do_GET()

    def do_HEAD(self):
        self.do_GET()

    def respond(self, reply):
        if reply.drop:
            return
        body, headers = reply.body, {}
        if isinstance(body, dict | list):
            body, headers = json.dumps(body), {"Content-Type": "application/json"}
        body = body.encode() if isinstance(body, str) else body
        if reply.status == 101:  # A WebSocket needs a connection that stays open.
            self.protocol_version = "HTTP/1.1"
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **headers, **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in [body[i : i + 1] for i in range(len(body))] if reply.drip else [body]:
            self.wfile.write(piece)
            self.server.closing.wait(reply.drip)

    def log_message(self, *args):
        pass
