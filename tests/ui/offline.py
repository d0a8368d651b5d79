"""Runs app.py so that it can reach nothing but loopback: `offline.py APP HUB_PORT [FLAGS]`.

What it sends to the Hub arrives at HUB_PORT. Any other address is refused, and noted in
`contacted.txt`. This imports only what a Space has.
"""

import runpy
import sys
from pathlib import Path

import httpx2
import huggingface_hub

_, app, hub_port, *flags = sys.argv


def refuse_the_outside(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1", "localhost", "::1"):
        with Path("contacted.txt").open("a", encoding="utf-8") as file:
            print(host, file=file)
        raise OSError("The test has no network.")


def to_loopback(request):
    request.url = request.url.copy_with(scheme="http", host="127.0.0.1", port=int(hub_port))


sys.addaudithook(refuse_the_outside)
huggingface_hub.set_client_factory(lambda: httpx2.Client(event_hooks={"request": [to_loopback]}))
sys.argv = [app, *flags]
sys.path[0] = str(Path(app).parent)
runpy.run_path(app, run_name="__main__")
