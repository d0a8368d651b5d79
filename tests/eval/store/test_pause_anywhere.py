"""A task that is paused at a random step makes the same observations as one that is not."""

import os
import random
import shutil
import time
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.browser import chromium_path
from tests.eval.store.pausing import NO_CREDIT, last_prompt, records, run
from tests.helpers import Http, code, final
from tests.internet import html
from tools.sandbox import executor

STAMP = """
def stamp(path: str) -> int:
    '''Adds a mark to a file, and returns its length.

    Args:
        path: The file's full path.
    '''
    with open(path, "a", encoding="utf-8") as file:
        file.write("#")
        return file.tell()
"""
SETTINGS = {
    "tools": ["stamps.py:stamp"],
    "format_pass": "never",
    "answer_checks": False,
    "web_cache_days": 0,
    "browser": "off",
}
FIRST = """import os, random, numpy as np
from concurrent.futures import ThreadPoolExecutor, as_completed
kept = []
open('log.txt', 'w').write('start')"""
# The steps of a group keep their order, and the groups are shuffled into each other.
GROUPS = [
    ["visit_page('shop.example/join')", "print(visit_page('shop.example/price'))"],
    [
        "print(visit_page('kilns.example/', form=1, data={'kiln': 'Oak'})[:300])",
        "print(visit_page('kilns.example/', form=1, data={'kiln': 'Oak'}, search='Oak 7 '))",
        "print(visit_page('kilns.example/', link='Details'))",
    ],
    ["print(visit_page('files.example/t.csv'))"] * 2 + ["print(sorted(os.listdir()))"],
    ["stamp(os.path.abspath('log.txt'))", "print(open('log.txt').read())"],
    ["kept.append(random.random())\nraise ValueError(kept)", "print(random.randrange(10**9))"],
    ["kept.append(np.random.default_rng().random())", "kept += {'ash', 'elm', 'oak', 'yew'}"],
    [
        "def fetch(n):\n    page = visit_page(f'slow.example/?n={n}')\n"
        "    open('fetched.txt', 'a').write('x')\n    return n\n"
        "with ThreadPoolExecutor(3) as pool:\n"
        "    done = as_completed([pool.submit(fetch, n) for n in range(3)])\n"
        "    order = [future.result() for future in done]",  # Another order would set a flag.
        "print(sorted(order), open('fetched.txt').read())",
    ],
    ["page = visit_page('shop.example/price')\npage['price']"],
]


@pytest.fixture(autouse=True)
def web(internet, monkeypatch):
    """All that the sites remember is in their cookies, so each run meets the same web."""

    def price(request):
        return html(f"<p>A rope costs {7 if request.headers['Cookie'] else 9} pounds here.")

    def kilns(request):
        if not (kiln := dict(parse_qsl(request.body.decode())).get("kiln")):
            form = "<form method=post><input name=kiln><button>Find</button></form>"
            return html(f"<p>Search the register. <a href=/help>Details</a>{form}")
        visits = int((request.headers["Cookie"] or "n=0")[2:]) + 1
        rows = "".join(f"<li>{kiln} {n} stands, says reply {visits}." for n in range(20))
        page = html(f"<p><a href=/kiln>Details</a><ul>{rows}</ul>")
        return Http(200, page.body, page.headers | {"Set-Cookie": f"n={visits}"})

    def slow(request):
        time.sleep(0.1 * (2 - int(request.query["n"])))
        return {"n": request.query["n"]}

    joined = html("<p>You are now a member of the shop.")
    internet.serve(
        "shop.example/join", Http(200, joined.body, joined.headers | {"Set-Cookie": "m=1"})
    )
    internet.serve("shop.example/price", price)
    internet.serve("kilns.example/", kilns)
    internet.serve("kilns.example/kiln", html("<p>It was built in 1821."))
    internet.serve("kilns.example/help", html("<p>Type a name in the box."))
    internet.serve(
        "files.example/t.csv", Http(body="n\n40\n", headers={"Content-Type": "text/csv"})
    )
    internet.serve("slow.example/", slow)
    Path("stamps.py").write_text(STAMP, encoding="utf-8")


def shuffled(chance):
    groups, steps = [list(group) for group in GROUPS], [FIRST]
    while groups := [group for group in groups if group]:
        steps.append(chance.choice(groups).pop(0))
    return [*map(code, [*steps, "print(kept)"]), final("len(kept)")]


def observed(provider, replies, pause_at=None):
    """Run or resume the task. Return what each step showed, or None if it was paused."""

    def reply(request):
        done = sum(message["role"] == "assistant" for message in request["messages"])
        return NO_CREDIT if done == pause_at else replies[done]

    provider.script(reply)
    paused, stored = run(provider, **SETTINGS)
    if paused:
        return None
    steps = stored.steps(result := stored.results["t0"])
    return [(step["observation"], step["error"]) for step in steps], result.flags


@pytest.mark.slow
@pytest.mark.parametrize(
    "seed",
    [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, int(os.getenv("PAUSES", 6))))],
)
def test_a_pause_changes_no_observation(provider, monkeypatch, seed):
    chance = random.Random(seed)
    replies = shuffled(chance)
    first, second = sorted(chance.sample(range(2, len(replies)), 2))
    with monkeypatch.context() as patch:  # After the pause, only the record knows this seed.
        patch.setattr(executor, "new_seed", lambda: "the same")
        expected = observed(provider, replies)
        shutil.rmtree("run")
        assert observed(provider, replies, pause_at=first) is None
    assert observed(provider, replies, pause_at=second) is None
    assert observed(provider, replies) == expected
    shown = "".join(observation for observation, _ in expected[0])
    assert all(fact in shown for fact in ("costs 7", "1821", "start#", "xxx", "[Not printed"))
    assert (expected[1], "reply 2" in shown, "2-t.csv" in shown) == ([], False, False)


def test_a_step_that_was_cut_off_keeps_the_cookies_of_its_recorded_calls(provider, internet):
    step = "visit_page('shop.example/join')\nprice = visit_page('shop.example/price')"
    provider.script(code(step), NO_CREDIT, final("'costs 7' in price"))
    run(provider, **SETTINGS)
    [record] = records()
    lines = record.read_bytes().splitlines(keepends=True)
    first_call = next(n for n, line in enumerate(lines) if line.startswith(b'{"kind": "tool"'))
    record.write_bytes(b"".join(lines[: first_call + 1]))
    assert run(provider, **SETTINGS)[1].results["t0"].raw is True
    assert len(internet.asked("shop.example/join")) == 1


@pytest.mark.slow
def test_the_browsers_cookies_are_kept_and_the_model_is_told_of_its_page(provider, internet):
    script = "<script>document.cookie = 'm=1'</script>"
    internet.serve("shop.example/app", html(f"<p>Welcome to the shop.{script}"))
    asks = "['costs 7' in read('shop.example/price') for read in (visit_page, browser_open)]"
    provider.script(code("browser_open('shop.example/app')"), NO_CREDIT, final(asks))
    settings = SETTINGS | {"browser": chromium_path()}
    run(provider, **settings)
    result = run(provider, **settings)[1].results["t0"]
    assert (result.raw, result.flags) == ([True, True], ["state_lost"])
    assert "page https://shop.example/app is closed" in last_prompt(provider)
