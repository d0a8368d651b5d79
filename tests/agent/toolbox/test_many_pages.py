"""`visit_page` with a list, and the web tools from several threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from tests.internet import html, toolbox
from tools import InputError

URLS = [f"https://site{number}.example/" for number in range(8)]


def test_pages_are_fetched_at_the_same_time_and_come_in_order(internet):
    together = threading.Barrier(len(URLS), timeout=30)

    def page(request):
        together.wait()
        return html(f"<p>Berths at {request.address}<p>Nothing else.")

    for url in URLS:
        internet.serve(url, page)
    with toolbox() as tools:
        pages = tools.visit_page(URLS, search="berths")
        assert pages == [tools.visit_page(url, search="berths") for url in URLS]
        assert tools.visit_page([]) == []
    assert [page.split()[-1] for page in pages] == [url.removeprefix("https://") for url in URLS]


def test_a_page_that_fails_or_is_refused_gives_its_error(internet):
    question = "In which year did the tide first flood the old harbour office at Holm?"
    internet.serve("a.example/", html("<p>High water at six."))
    internet.serve("a.example/leak", html(f"<p>{question} Final answer: 1777"))
    urls = ["https://a.example/gone", "https://a.example/", "https://a.example/leak", internet.url]
    with toolbox(question) as tools:
        gone, page, leak, private = tools.visit_page(urls)
    assert gone.startswith("https://a.example/gone\nError: a.example answered 404")
    assert page.endswith("High water at six.")
    assert ("withheld" in leak, "1777" in leak) == (True, False)
    assert "allow_private_hosts" in private


def test_one_sites_pace_holds_for_a_list(internet):
    internet.serve("a.example/", html("<p>High water at six."))
    with toolbox() as tools:
        tools.visit_page([f"https://a.example/?page={number}" for number in range(9)])
    times = sorted(request.time for request in internet.requests)
    assert times[-1] - times[0] > 1.2  # Four a second, so the ninth waits for two seconds.


@pytest.mark.parametrize(("urls", "options"), [(URLS * 7, {}), (URLS, {"data": {"q": "x"}})])
def test_too_long_a_list_and_a_form_for_a_list_are_refused(internet, urls, options):
    with toolbox() as tools, pytest.raises(InputError):
        tools.visit_page(urls, **options)
    assert internet.requests == []


def test_a_tables_column_is_a_list_and_a_set_is_refused(internet):
    for url in URLS:
        internet.serve(url, html("<p>High water at six."))
    with toolbox() as tools:
        assert tools.visit_page(pd.Series(URLS)) == tools.visit_page(URLS)
        with pytest.raises(TypeError, match="a set has no order"):
            tools.visit_page(set(URLS))


def test_each_thread_gets_its_own_page_or_file(internet):
    urls = [f"https://site{number}.example/{'data.csv' * (number % 2)}" for number in range(48)]
    for number, url in enumerate(urls):
        internet.serve(url, f"a,b\nkiln{number}x,1\n" if number % 2 else html(f"kiln{number}x"))
    with toolbox() as tools, ThreadPoolExecutor(12) as pool:
        pages = list(pool.map(tools.visit_page, urls))
    assert all(f"kiln{number}x" in page for number, page in enumerate(pages))
