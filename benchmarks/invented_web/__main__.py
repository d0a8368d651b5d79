"""Run `gaia-agent eval` on these questions, with the invented web in place of the real one.

Run: python -m benchmarks.invented_web development|unseen|second_web [eval's options]
The first two share pages.yaml. Never change prompts or tools with `unseen` in view.
"""

import os
import socket
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest import mock

from benchmarks.invented_web.site import SEARCH, serve
from cli.main import main as gaia_agent
from tests.internet import Internet


def main(part: str, *options: str) -> int:
    """A model that is not downloaded yet cannot be fetched through the invented web."""
    tasks = Path(__file__).with_name(f"{part}.jsonl")
    no_names = partial(socket.getaddrinfo, flags=socket.AI_NUMERICHOST)  # No DNS server is asked.
    with tempfile.TemporaryDirectory() as folder, mock.patch("socket.getaddrinfo", no_names):
        authority = Path(folder, "authority.pem")
        with closing(Internet(authority)) as internet:
            serve(internet, "second_web.yaml" if part == "second_web" else "pages.yaml")
            os.environ |= dict.fromkeys(("http_proxy", "https_proxy"), internet.url) | {
                "no_proxy": "127.0.0.1,localhost",
                "REQUESTS_CA_BUNDLE": str(authority),
                "GAIA_AGENT_SEARXNG_URL": SEARCH,
                "GAIA_AGENT_SEARCH_SERVICES": "searxng",
                "GAIA_AGENT_WEB_CACHE_DAYS": "0",
                "GAIA_AGENT_CONTACT": "benchmark@example.org",
            }
            return gaia_agent(["eval", str(tasks), *options])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:] or ["development"]))
