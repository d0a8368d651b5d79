"""What a web page costs: characters, parts and processor seconds.

The baseline is smolagents' VisitWebpageTool with its cut-off lifted. The peer is no requirement of
the project: `pip install trafilatura`. It is timed with a plain request for the page, and keeps
only the main text. FOLDER holds saved pages as NAME.html.gz, which are served on loopback.
Run: python -m benchmarks.pages [FOLDER] [--peers] [--large]
"""

import argparse
import gzip
import importlib
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import psutil
import requests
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
LARGE = {
    "prose": ("<h1>Log</h1>", "<p>On day {0} " + "the ferry left in <i>calm</i> water. " * 12),
    "one table": ("<table>", "<tr><td>day {0}</td><td>calm water</td><td>{0}.50</td></tr>"),
    "links": ("<h1>Log</h1><ul>", "<li><a href='/log/{0}.html'>The log of day {0}</a></li>"),
    "deep nesting": ("<h1>Log</h1>", "<div class=a><span>" * 20 + "day {0}" + "</span></div>" * 20),
}


class QuietHandler(SimpleHTTPRequestHandler):
    def guess_type(self, path: Any) -> str:
        return "text/html; charset=utf-8"

    def log_message(self, *args: Any) -> None:
        pass


Reader = Callable[[str], object]


def timed(work: Callable[[], object]) -> float:
    """Our readers work in a child process, so its time counts too."""

    def in_children() -> float:
        children = psutil.Process().children(recursive=True)
        return float(sum(sum(child.cpu_times()[:4]) for child in children))

    before, started = in_children(), time.process_time()
    work()
    return time.process_time() - started + in_children() - before


@contextmanager
def serving() -> Iterator[tuple[Path, str, GaiaAgent]]:
    """A folder, its address on loopback, and an agent whose reader has started."""
    config = AgentConfig(prompt="full", allow_private_hosts=True, browser="off")
    with tempfile.TemporaryDirectory() as folder, GaiaAgent(config, model=Model()) as agent:
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        Path(folder, "first").write_text(SHAPES["paragraphs"] * 9, encoding="utf-8")
        agent.tools["visit_page"](f"{site}/first")
        yield Path(folder), site, agent
        server.shutdown()


def trafilatura(url: str) -> object:
    return importlib.import_module("trafilatura").extract(requests.get(url, timeout=60).content)


def measure(url: str, visit_page: Callable[..., str], peers: list[Reader]) -> list[float]:
    """Our characters are those of all parts, with their headings and the outline."""
    texts: list[str] = []
    seconds = timed(lambda: texts.append(visit_page(url)))
    parts = int(count[1]) if (count := re.search(r"\[Part 1 of (\d+)", texts[0])) else 1
    texts += [visit_page(url, part=n) for n in range(2, parts + 1)]
    stock = VisitWebpageTool(max_output_length=sys.maxsize)
    stock_seconds = timed(lambda: texts.append(stock(url)))
    row = [sum(map(len, texts[:-1])), parts, seconds, len(texts[-1]), stock_seconds]
    return row + [timed(partial(peer, url)) for peer in peers]


def compare(pages: list[Path], peers: list[Reader]) -> None:
    line = "{:<18}{:>12,}{:>7}{:>9.2f}{:>18,}{:>9.2f}" + "{:>13.2f}" * len(peers)
    header = f"{'characters':>30}{'parts':>7}{'seconds':>9}{'VisitWebpageTool':>18}  seconds"
    print(header + "".join(f"{peer.__name__:>13}" for peer in peers))
    with serving() as (folder, site, agent):
        visit_page, rows = agent.tools["visit_page"], []
        measure(f"{site}/first", visit_page, peers)  # Imports are not counted.
        for page in pages:
            (folder / page.stem).write_bytes(gzip.decompress(page.read_bytes()))
            rows.append(measure(f"{site}/{page.stem}", visit_page, peers))
            print(line.format(page.name.partition(".")[0], *rows[-1]))
        print(line.format("all", *map(sum, zip(*rows, strict=True))), end="\n\n")


def large(peers: list[Reader]) -> None:
    calls: dict[str, dict[str, object]] = {"first": {}, "search=": {"search": "day 7"}}
    calls |= {"another": {"search": "day 8"}, "tables=True": {"tables": True}}
    names = [*calls, *(peer.__name__ for peer in peers)]
    print(f"{'Seconds for 10 MB':<18}" + "".join(f"{name:>13}" for name in names))
    for name, (start, shape) in LARGE.items():
        with serving() as (folder, site, agent):
            repeats = map(shape.format, range(10**7 // len(shape.format(99_999))))
            (folder / "large").write_text(start + "".join(repeats), encoding="utf-8")
            url = f"{site}/large"
            works = [partial(agent.tools["visit_page"], url, **call) for call in calls.values()]
            works += [partial(peer, url) for peer in peers]
            print(f"{name:<18}" + "".join(f"{timed(work):>13.2f}" for work in works), flush=True)
    print()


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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--peers", action="store_true", help="also run trafilatura")
    parser.add_argument("--large", action="store_true", help="also read four pages of 10 MB")
    args = parser.parse_args()
    peers: list[Reader] = [trafilatura] if args.peers else []
    if args.folder:
        if not (pages := sorted(args.folder.glob("*.html.gz"))):
            sys.exit(f"{args.folder} holds no pages named NAME.html.gz.")
        compare(pages, peers)
    if args.large:
        large(peers)
    growth()


if __name__ == "__main__":
    main()
