"""The layer that all web tools share. Nothing here connects to anything but loopback."""

import gzip
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from types import SimpleNamespace

import pytest

from agent import CancelledError
from tests.helpers import Http
from tests.internet import html, redirect, toolbox
from tools.web.http import pacing, transport
from tools.web.http.addresses import check_host, is_public
from tools.web.http.errors import RefusedError, WebError

PAGE = html("<p>The lighthouse keeper's log for the winter.</p>")


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "127.9.9.9", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"],
        *[
            "100.64.0.1",
            "0.0.0.0",
            "224.0.0.1",
            "255.255.255.255",
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
        ],
        *["fec0::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:7f00:1::", "ff02::1"],
    ],
)
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["localhost", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1"])
def test_loopback_under_another_name(internet, host):
    with pytest.raises(RefusedError, match="allow_private_hosts"):
        check_host(host)


def test_a_private_host_is_refused_until_it_is_allowed(internet):
    internet.serve(f"{internet.url}/log", PAGE)
    with toolbox(allow_private_hosts=True) as tools:
        assert "keeper" in tools.visit_page(f"{internet.url}/log")
    with toolbox() as tools, pytest.raises(RefusedError, match="allow_private_hosts"):
        tools.visit_page(f"{internet.url}/log")  # Though it is now in the cache.
    assert len(internet.requests) == 1


def test_the_address_that_was_really_reached_is_checked(internet, monkeypatch):
    """As when a name is public at the first look-up, and private at the second."""
    monkeypatch.setattr(transport, "check_host", lambda host: None)
    for url in (internet.url, internet.url.replace("http", "https")):
        with toolbox() as tools, pytest.raises(RefusedError, match="private"):
            tools.visit_page(url)
    assert internet.requests == []


def test_each_redirect_is_checked(internet):
    internet.serve("a.example/in", redirect(f"{internet.url}/log"))
    internet.serve("a.example/file", redirect("file:///nothing"))
    internet.serve("a.example/round", redirect("/round"))
    with toolbox() as tools:
        with pytest.raises(RefusedError, match="private"):
            tools.visit_page("http://a.example/in")
        with pytest.raises(RefusedError, match="not http"):
            tools.visit_page("http://a.example/file")
        with pytest.raises(WebError, match="10 redirects"):
            tools.visit_page("http://a.example/round")
    assert not internet.asked("127.0.0.1")


@pytest.mark.parametrize("url", ["file:///nothing", "ftp://a.example/", "data:,x", "two words", ""])
def test_only_web_addresses_are_taken(internet, url):
    with toolbox() as tools, pytest.raises(RefusedError, match=r"http|not a web address"):
        tools.visit_page(url)


def test_it_says_who_it_is_and_keeps_the_users_passwords(internet, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret", encoding="utf-8")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    internet.serve("a.example/log", PAGE)
    with toolbox() as tools:
        tools.visit_page("a.example/log")
    (request,) = internet.requests
    assert request.headers["User-Agent"].startswith("gaia-agent/")
    assert "me@example.org" in request.headers["User-Agent"]
    assert "Authorization" not in request.headers


def test_retry_after_is_honoured(internet):
    internet.serve("a.example/log", Http(429, "", {"Retry-After": 1}), PAGE)
    with toolbox() as tools:
        assert "keeper" in tools.visit_page("a.example/log")
    first, second = internet.requests
    assert second.time - first.time >= 1


def test_a_long_retry_after_is_reported_and_holds_for_other_workers(internet):
    internet.serve("a.example/log", Http(429, "", {"Retry-After": 900}))
    with toolbox() as tools, pytest.raises(WebError, match=r"429.*pause of 900 s"):
        tools.visit_page("a.example/log")
    with toolbox() as tools, pytest.raises(WebError, match="wants no requests"):
        tools.visit_page("a.example/other")
    assert len(internet.asked("a.example")) == 1


def test_workers_share_a_hosts_pace(internet):
    internet.serve("a.example/api", [1])

    def visit(number):
        with toolbox() as tools:
            return tools.visit_page(f"http://a.example/api?n={number}")

    started = time.monotonic()
    with ThreadPoolExecutor(9) as pool:
        assert list(pool.map(visit, range(9))) == ["[1]"] * 9
    assert internet.requests[-1].time - started >= 2  # Four a second.


@pytest.mark.parametrize(
    ("sites", "path", "allowed"),
    [
        (["en.wikipedia.org", "www.wikidata.org", "commons.wikimedia.org"], "/w/api.php", 10),
        (["web.archive.org"], "/cdx/search/cdx", 23),
    ],
)
def test_some_services_have_a_limit_for_each_minute(monkeypatch, sites, path, allowed):
    now, turns, pacer = [0], [], pacing.Pacer()
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: sum(now)))
    monkeypatch.setattr(pacing, "pause", lambda seconds, check: now.append(seconds))
    for site in (sites * 30)[:30]:
        pacer.wait_turn(site, pacing.ANONYMOUS_RATES, lambda: None, path)
        turns.append(sum(now))
    assert sum(turn < 60 for turn in turns) == allowed


def test_the_deadline_covers_a_dripping_reply_and_all_redirects(internet):
    internet.serve("a.example/drip", Http(body="x" * 1000, drip=0.05))
    for here, there in pairwise("abcde"):
        internet.serve(
            f"{here}.example/", Http(302, "....", {"Location": f"//{there}.example/"}, 0.1)
        )
    with toolbox(web_timeout=0.7) as tools:
        for url in ("http://a.example/drip", "http://a.example/"):
            with pytest.raises(WebError, match=r"no complete reply in 0\.7 s"):
                tools.visit_page(url)


def test_cancelling_ends_the_wait(internet):
    internet.serve("a.example/drip", Http(body="x" * 10_000, drip=0.05))
    with toolbox() as tools, pytest.raises(CancelledError):
        threading.Timer(0.2, tools.agent.limits.cancel.set).start()
        tools.visit_page("http://a.example/drip")


def test_the_size_cap(internet, monkeypatch):
    internet.serve("a.example/huge", Http(body="x", headers={"Content-Length": 10**10}))
    bomb = gzip.compress(b"x" * 2**22)
    internet.serve("a.example/bomb", Http(body=bomb, headers={"Content-Encoding": "gzip"}))
    monkeypatch.setattr(transport, "MAX_BYTES", 2**20)
    with toolbox() as tools:
        for name in ("huge", "bomb"):
            with pytest.raises(WebError, match="larger than the limit"):
                tools.visit_page(f"http://a.example/{name}")


@pytest.mark.parametrize(
    "failure",
    [
        Http(500),
        Http(body=""),
        Http(body="not gzip", headers={"Content-Encoding": "gzip"}),
    ],
)
def test_a_second_variant_sees_the_same_page_but_not_the_same_failure(internet, failure):
    internet.serve("a.example/log", failure, PAGE, html("<p>Changed since.</p>"))
    with toolbox() as tools:
        with pytest.raises(WebError, match=r"a\.example.*web_search"):
            tools.visit_page("http://a.example/log")
        first = tools.visit_page("http://a.example/log")
    with toolbox() as tools:
        assert tools.visit_page("http://a.example/log#winter") == first
        assert tools.agent.web_tools.web.cache.hits == 1
    with toolbox(web_cache_days=0) as tools:
        assert "Changed since" in tools.visit_page("http://a.example/log")


@pytest.mark.parametrize(
    "drop", [Http(drop=True), Http(body="<html>cut off", headers={"Content-Length": 500})]
)
def test_a_dropped_connection_is_tried_again(internet, drop):
    internet.serve("a.example/log", drop, PAGE)
    internet.serve("b.example/log", drop)
    with toolbox() as tools:
        assert "keeper" in tools.visit_page("a.example/log")
        with pytest.raises(WebError, match=r"b\.example failed.*web_search"):
            tools.visit_page("b.example/log")
    assert len(internet.asked("b.example")) == 3


def test_a_failure_with_status_200_is_not_cached(internet):
    failures = [
        html("Just a moment..."),
        {"error": {"code": "ratelimited"}},
        {"status": "error"},
        Http(body='{"rows": [1, 2', headers={"Content-Type": "application/json"}),
        "Rate exceeded.",
        b"%PDF-1.4 cut off",
    ]
    with toolbox() as tools:
        for number, (failure, raw) in enumerate(product(failures, (False, True))):
            url = f"http://{number}.example/"
            internet.serve(url, failure, {"error": None}, [])
            tools.visit_page(url, raw=raw)
            assert [tools.visit_page(url), tools.visit_page(url)] == ['{"error": null}'] * 2


@pytest.mark.parametrize("harm", ["old", "torn"])
def test_an_old_or_damaged_entry_is_fetched_again(internet, tmp_path, harm):
    internet.serve("a.example/api", [1], [2])
    with toolbox() as tools:
        tools.visit_page("a.example/api")
        (entry,) = (tmp_path / "web-cache").iterdir()
        if harm == "old":
            os.utime(entry, (0, 0))
        else:
            entry.write_bytes(entry.read_bytes()[:-1])
        assert tools.visit_page("a.example/api") == "[2]"


def test_a_cache_that_cannot_be_written_costs_only_a_warning(internet, tmp_path, caplog):
    (tmp_path / "taken").touch()
    internet.serve("a.example/api", [1])
    with toolbox(web_cache=tmp_path / "taken" / "web") as tools:
        assert tools.visit_page("a.example/api") == "[1]"
    assert "not being cached" in caplog.text
