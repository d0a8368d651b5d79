"""Block pages, text in scripts and colours that matter, with no false alarm on other pages."""

import gzip

import pytest

from tests.helpers import TEST_DATA, Http, needs_data
from tests.internet import html, toolbox
from tools.web.pages.recognise import is_partly_scripted

TEXT = "<p>The harbour office keeps these records for pilots, and checks them in spring.</p>"
FORM = f"<form method=post action='/?__cf_chl_tk={'f' * 3000}'><input name=a></form>"
WALLS = {
    "download": html("<h1>Preparing</h1>" + TEXT, "<title>Preparing to download ...</title>"),
    "long token": html(f"{FORM}<div hidden>{'+![]' * 2000}</div>{TEXT}"),
    "any language": html(f"<p>Einen Augenblick{TEXT * 30}<script>window._cf_chl_opt = 1</script>"),
    "consent": html(f"{TEXT * 30}<form action='https://consent.google.com/save'></form>"),
    "frame": html("<iframe src='https://geo.captcha-delivery.com/captcha/'></iframe>" + TEXT),
    "blocked": html("<h1>Hold on</h1><p>Your request has been blocked by a network policy."),
    "phrase": html("<p>The requested URL was rejected. Your support ID is 7."),
}


@pytest.fixture
def tools(internet):
    with toolbox(browser="off") as tools:
        yield tools


@pytest.mark.parametrize("wall", WALLS)
def test_a_block_page_offers_other_sources_and_is_not_cached(internet, tools, wall):
    internet.serve("a.example/paper.pdf", WALLS[wall], WALLS[wall], html(TEXT))
    assert "another source" in tools.visit_page("a.example/paper.pdf")
    tools.visit_page("a.example/paper.pdf", raw=True)
    assert "block page" in tools.agent.web_tools.take_notes()
    assert "another source" not in tools.visit_page("a.example/paper.pdf")


@pytest.mark.parametrize(
    "page",
    [
        html(TEXT * 3, "<title>Security check times - Holm airport</title>"),
        html(f'{TEXT}<p>If you see "Checking your browser", clear your cookies.'),
        html(f"{TEXT}<p>There was unusual traffic on the quay, just a moment before noon."),
        html(TEXT * 30, "<title>Just a Moment</title>"),
        html(f"{TEXT}<p>Look for <code>window._cf_chl_opt</code> in the source."),
        html(
            f"{TEXT}<script src=/cdn-cgi/challenge-platform/main.js></script><p class=g-recaptcha>"
        ),
    ],
    ids=["title", "quoted phrase", "everyday words", "song", "quoted markup", "guarded site"],
)
def test_a_page_that_only_resembles_one_is_read(internet, tools, page):
    internet.serve("a.example/", page)
    assert "another source" not in tools.visit_page("a.example")


ARTICLE = "The bridge over the river reopened on the 9th of May. It had been shut for repairs"
ARTICLE += " since the great flood of last winter. Lorries must still go round by the old ford."


@pytest.mark.parametrize(
    ("script", "body", "is_noted"),
    [
        (f'{{"articleBody": "{ARTICLE}"}}', TEXT * 40, True),
        (f'{{"articleBody": "{ARTICLE}"}}', ARTICLE, False),
        (f'window.state = {{"story": "{ARTICLE}"}}', TEXT, True),
        (f'window.state = {{"story": "{ARTICLE}"}}', ARTICLE, False),
        (f'window.state = {{"story": "{ARTICLE}"}}', "<div id=root></div>", True),
        ("for (const row of rows) row.hidden = true;" * 99, TEXT, False),
    ],
    ids=["article", "article shown", "state", "state shown", "shell", "code"],
)
def test_text_that_is_only_in_a_script_is_noted(internet, tools, script, body, is_noted):
    internet.serve("a.example/", html(f"{body}<script>{script}</script>"))
    assert ("only in a script. raw=True" in tools.visit_page("a.example")) == is_noted


@pytest.mark.parametrize(
    ("part", "is_scripted"),
    [
        ("<table><tr><td colspan=2>Loading...</td></tr></table>", True),
        ("<div role=grid><div role=rowgroup class=rows></div></div>", True),
        ("<span role=progressbar></span>", True),
        ("<div role=progressbar aria-valuenow=60></div>", False),
        ("<table><tr><td>Loading dock</td></tr></table>", False),
    ],
)
def test_a_placeholder_is_a_sign_that_scripts_add_more(part, is_scripted):
    assert is_partly_scripted("", f"{TEXT}{part}<script></script>") == is_scripted


@pytest.mark.parametrize(
    ("body", "is_noted"),
    [
        ("<p style='color:red'>New!</p><h2 style='background:#9cf'>Records</h2>", False),
        ("<p>The door is painted in red.", False),
        ("<p>Lost boats are in red: Tern, <span style='color:red'>Skua</span>.", True),
        ("<ul><li style='color:red'>Tern<li>Skua<li><font color=red>Gull</font></ul>", True),
        ("<ul><li style='color:red'>Tern<li style='color:red'>Skua</ul>", False),
        (f"<table>{'<tr><td bgcolor=red><td><td bgcolor=red>' * 3}</table>", True),
    ],
    ids=["decoration", "paint", "legend", "some items", "all items", "picture"],
)
def test_colour_is_noted_only_where_it_may_mean_something(internet, tools, body, is_noted):
    internet.serve("a.example/", html(TEXT + body))
    assert ("may matter" in tools.visit_page("a.example")) == is_noted


@needs_data("web")
@pytest.mark.slow
@pytest.mark.parametrize("folder", ["blocked", "ordinary"])
def test_saved_pages(internet, tools, folder):
    for number, path in enumerate(sorted((TEST_DATA / "web" / folder).glob("*.gz"))):
        page = Http(200, gzip.decompress(path.read_bytes()), {"Content-Type": "text/html"})
        internet.serve(f"{number}.example/", page)
        shown = tools.visit_page(f"{number}.example")
        assert ("another source" in shown) == (folder == "blocked"), path.name
        assert "may matter" not in shown, path.name
    assert number >= 5
