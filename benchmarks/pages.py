"""What a web page costs: characters, parts and processor seconds.

The baseline is smolagents' VisitWebpageTool with its cut-off lifted. FOLDER holds saved pages as
NAME.html.gz, which are served on loopback. Without it, only the growth of the time is measured.
Run: python -m benchmarks.pages [FOLDER]
"""

import gzip
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import psutil
from smolagents import Model, VisitWebpageTool

from agent import AgentConfig, GaiaAgent
from tools.html.convert import convert

SHAPES = {
    "paragraphs": "<p>The ferry left at <a href=/six>six</a>.</p>",
    "nested quotes": "<blockquote>Aye",
    "nested lists": "<ul><li>Rope",
    "nested tables": "<table><tr><td>Berth",
    "code tags": "<code>x</code> ",
    "unclosed tags": "<b><i>Tide ",
    "form fields": "<label>Name <input name=q></label>",
}
REPEATS = (2_000, 20_000)


class QuietHandler(SimpleHTTPRequestHandler):
    def guess_type(self, path: Any) -> str:
        return "text/html; charset=utf-8"

    def log_message(self, *args: Any) -> None:
        pass


def timed(work: Callable[[], str]) -> tuple[str, float]:
    """Our pages are converted in a child process, so its time counts too."""

    def used() -> float:
        children = psutil.Process().children(recursive=True)
        return time.process_time() + sum(sum(child.cpu_times()[:4]) for child in children)

    before = used()
    return work(), used() - before


def measure(url: str, visit_page: Callable[..., str]) -> list[float]:
    """Our characters are those of all parts, with their headings and the outline."""
    first, seconds = timed(partial(visit_page, url))
    parts = int(count[1]) if (count := re.search(r"\[Part 1 of (\d+)", first)) else 1
    characters = len(first) + sum(len(visit_page(url, part=n)) for n in range(2, parts + 1))
    stock, stock_seconds = timed(partial(VisitWebpageTool(max_output_length=sys.maxsize), url))
    return [characters, parts, seconds, len(stock), stock_seconds]


def compare(pages: list[Path]) -> None:
    config = AgentConfig(prompt="full", allow_private_hosts=True, web_cache_days=0, browser="off")
    line = "{:<18}{:>12,}{:>7}{:>9.2f}{:>18,}{:>9.2f}"
    print(f"{'':<18}{'characters':>12}{'parts':>7}{'seconds':>9}{'VisitWebpageTool':>18}  seconds")
    with tempfile.TemporaryDirectory() as folder, GaiaAgent(config, model=Model()) as agent:
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site, rows = f"http://127.0.0.1:{server.server_port}", []
        Path(folder, "first").write_text(SHAPES["paragraphs"], encoding="utf-8")
        measure(f"{site}/first", agent.tools["visit_page"])  # Imports are not counted.
        for page in pages:
            Path(folder, page.stem).write_bytes(gzip.decompress(page.read_bytes()))
            rows.append(measure(f"{site}/{page.stem}", agent.tools["visit_page"]))
            print(line.format(page.name.partition(".")[0], *rows[-1]))
        print(line.format("all", *map(sum, zip(*rows, strict=True))), end="\n\n")


def growth() -> None:
    print("Microseconds for each character, by the number of repeats")
    print(f"{'':<18}" + "".join(f"{count:>9,}" for count in REPEATS))
    for name, shape in SHAPES.items():
        costs = []
        for count in REPEATS:
            html, started = f"<form>{shape * count}", time.process_time()
            convert(html, "https://a.example/")
            costs.append((time.process_time() - started) / len(html) * 1e6)
        print(f"{name:<18}" + "".join(f"{cost:>9.2f}" for cost in costs))


def main() -> None:
    if len(sys.argv) > 1:
        if not (pages := sorted(Path(sys.argv[1]).glob("*.html.gz"))):
            sys.exit(f"{sys.argv[1]} holds no pages named NAME.html.gz.")
        compare(pages)
    growth()


if __name__ == "__main__":
    main()
