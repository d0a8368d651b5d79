"""The real services, for someone with a network: `pytest -m live`."""

import json
import os

import pytest

from tests.internet import toolbox

pytestmark = pytest.mark.live

# Read now, since each test runs without the user's settings.
KEYS = {name: os.environ.get(f"{name.upper()}_API_KEY") for name in ("serper", "tavily", "brave")}
CONTACT = os.environ.get("GAIA_AGENT_CONTACT")


@pytest.fixture
def tools():
    with toolbox(contact=CONTACT) as tools:
        yield tools


@pytest.mark.parametrize("kind", ["text", "images", "videos"])
def test_keyless_search(tools, kind):
    assert "eddystone" in tools.web_search("Eddystone lighthouse", kind).lower()


@pytest.mark.parametrize("service", ["tavily", "parallel", "ddgs", "wikipedia"])
def test_each_keyless_service(service):
    with toolbox(contact=CONTACT, search_services=[service]) as tools:
        assert "eddystone" in tools.web_search("Eddystone lighthouse").lower()


@pytest.mark.parametrize("service", KEYS)
def test_keyed_search(service):
    if not KEYS[service]:
        pytest.skip(f"{service.upper()}_API_KEY is not set.")
    with toolbox(contact=CONTACT, **{f"{service}_api_key": KEYS[service]}) as tools:
        assert "Eddystone" in tools.web_search("Eddystone lighthouse")
        assert tools.agent.web_tools.search.providers == {service}


def test_a_page_and_an_api(tools):
    assert "Example Domain" in tools.visit_page("https://example.com/")
    work = json.loads(tools.visit_page("https://api.crossref.org/works/10.1038/171737a0"))
    assert "Nucleic Acids" in work["message"]["title"][0]


def test_wikipedia(tools):
    assert "saved 201" in tools.wikipedia_page("Eddystone Lighthouse", "2015")
    assert tools.wikipedia_history("Eddystone Lighthouse", "2015", "2015")["count"] > 0


def test_wayback(tools):
    assert "capture of 2015" in tools.wayback("https://www.python.org/", "2015-06")


def test_arxiv(tools):
    assert "1706.03762" in tools.arxiv_search(
        'ti:"Attention is all you need"', "2017-06", "2017-06"
    )
    assert "this version 2017-06-12" in tools.arxiv_paper("1706.03762v1")


def test_youtube(tools):
    shown = tools.youtube("https://www.youtube.com/watch?v=jNQXAC9IVRw", download=True)
    for expected in ("Me at the zoo", "elephants", "Saved as"):
        assert expected in shown
