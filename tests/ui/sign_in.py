"""Stands in for Hugging Face's sign-in, so that Gradio's own OAuth flow runs from end to end."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect


def account(name):
    return {
        "sub": f"id-{name}",
        "preferred_username": name,
        "name": "",
        "profile": "",
        "picture": "",
    }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        if self.path.startswith("/authorize"):
            granted = urlencode({"code": self.server.next_name, "state": query["state"]})
            self.reply(302, {}, Location=f"{query['redirect_uri']}&{granted}")
        else:
            routes = {"issuer": "", "authorization_endpoint": "/authorize", "token_endpoint": "/t"}
            self.reply(200, {key: f"{self.server.url}{path}" for key, path in routes.items()})

    def do_POST(self):
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        name = dict(parse_qsl(form))["code"]
        token = {"access_token": f"hf_oauth_{name}", "token_type": "bearer", "expires_in": 3600}
        self.reply(200, token | {"scope": "inference-api", "userinfo": account(name)})

    def reply(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass


class SignIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.next_name = None

    def enter(self, page, name):
        self.next_name = name
        page.get_by_role("button", name="Sign in with Hugging Face").click()
        expect(page.get_by_role("button", name=f"Sign out ({name})")).to_be_visible()


@contextmanager
def signing_in():
    with SignIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
