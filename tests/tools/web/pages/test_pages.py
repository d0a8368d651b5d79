import io
import json

import openpyxl
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from tests.helpers import Http
from tests.internet import html, redirect, toolbox
from tools import InputError
from tools.text.excerpts import LongText
from tools.web.http.errors import WebError

CDX = "web.archive.org/cdx/search/cdx"


def test_spans_cannot_blow_a_page_up(internet):
    table = f"<table><tr><td colspan=200 rowspan=0>{'x' * 999}<td>y{'<tr>' * 999}</table>"
    internet.serve("a.example/", html(table))
    with toolbox() as tools:
        with pytest.raises(InputError, match=r"too large\. Use raw=True"):
            tools.visit_page("a.example")
        assert table in tools.visit_page("a.example", raw=True)


def test_a_page_comes_before_its_menus(internet):
    page = '<nav><a href="/">Home</a></nav><main><h1>Tides</h1><p>High water at six.</p></main>'
    internet.serve("a.example/old", redirect("https://b.example/new/"))
    internet.serve("b.example/new/", html(page, "<title>Harbour</title>"))
    with toolbox() as tools:
        shown = tools.visit_page("a.example/old")
        assert page in tools.visit_page("a.example/old", raw=True)
    assert shown.startswith("Harbour\nhttps://b.example/new/ (fetched 20")
    assert shown.endswith("at six.\n\n## Menus and footer\n\n[Home](https://b.example/)")


@pytest.mark.parametrize(
    ("encoding", "header", "meta", "word"),
    [
        ("utf-8", "text/html", '<meta charset="utf-8">', "Kraków"),
        ("utf-8", "text/plain", "", "Kraków, Łódź"),
        ("cp1252", "text/html; charset=windows-1252", "", "Kraków"),
        ("utf-16", "text/html", "", "Привет, Łódź"),
        ("cp1252", "text/html; charset=iso-8859-1", "", "“Café”, 5€"),
        ("cp1252", "text/html", "", "Café in Zürich costs £5, señor"),
        ("utf-8", "text/html; charset=utf-8", "<!-- \udce9 \x03 -->", "Zürich, 東京"),
        ("shift_jis", "text/html", '<meta charset="Shift_JIS">', "東京の天気"),
    ],
)
def test_encodings(internet, encoding, header, meta, word):
    page = f"<html><head>{meta}</head><body><p>{word}</p></body></html>"
    source = page.encode(encoding, "surrogateescape")
    internet.serve("a.example/", Http(body=source, headers={"Content-Type": header}))
    with toolbox() as tools:
        assert tools.visit_page("a.example", whole=True) == word


def test_a_long_page_comes_in_parts_and_can_be_searched(internet):
    rows = "".join(f"<tr><td>Day {n}<td>{'whale' if n == 900 else 'calm'} sea" for n in range(1500))
    internet.serve("a.example/log", html(f"<h2>Log</h2><table><tr><th>When<th>What{rows}</table>"))
    with toolbox() as tools:
        first, last = (tools.visit_page("a.example/log", part=part) for part in (None, 4))
        found = tools.visit_page("a.example/log", search="SEA whale")
        whole = tools.visit_page("a.example/log", whole=True)
        with pytest.raises(InputError, match="from 1 to 4"):
            tools.visit_page("a.example/log", part=5)
        with pytest.raises(TypeError, match="url, raw, part"):
            tools.visit_page("a.example/log", page=2)
    assert "whole=True" in first
    assert "[Part 1 of 4" in first
    assert len(first) < 10_000
    assert "in all]\n| When | What |\n|---|---|\n| Day " in last
    assert "Day 1499" in last
    assert "| When | What |\n\n(part 3, Log) | Day 900 | whale sea |" in found
    assert whole.count("| Day") == 1500
    assert len(internet.requests) == 1


@pytest.mark.parametrize(
    "phrase",
    ["dvorak's SHIP", '"Łodz" 1901-1950', "steam turbine", "cafe noir", ["x", "ship"], "x|ship"],
)
def test_a_search_forgives_how_a_phrase_is_typed(phrase):
    text = (
        "Dvořák\u2019s ship “Łódź” 1901\u20131950, cafe\u0301 noir, "
        f"a [steam](https://a.ample/{'a' * 200}) **turbine**"
    )
    assert LongText(text, 2000).search(phrase).startswith("[1 matches")


def test_arguments_as_a_model_writes_them(internet):
    internet.serve("a.example/", html("<p>High water at six.</p>"))
    with toolbox() as tools:
        for url in ("'a.example'", "<https://a.example/>", "[Tides](https://a.example/)"):
            assert tools.visit_page(url, raw="False", part="1").endswith("\n\nHigh water at six.")
        for misplaced in (2, "water"):
            with pytest.raises(TypeError, match=r"raw is True or False.*part, search"):
                tools.visit_page("a.example", misplaced)


@pytest.mark.parametrize("kind", ["application/json", "text/html"])
def test_json_stays_json(internet, kind):
    data = {"a_b": "<x> *é*", "rows": list(range(9000))}
    internet.serve("a.example/api", Http(body=data, headers={"Content-Type": kind}))
    with toolbox() as tools:
        assert json.loads(tools.visit_page("a.example/api?q=1")) == data


def pdf():
    canvas = Canvas(file := io.BytesIO())
    canvas.drawString(72, 700, "Berth 41")
    canvas.save()
    return file.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Berth 41", "free"])
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("path", "content", "headers", "name"),
    [
        ("get", pdf(), {"Content-Type": "text/html"}, "get.html"),
        ("feed", b"<a>Berth 41</a>", {"Content-Type": "application/xml"}, "feed.xml"),
        ("get.php", pdf(), {"Content-Type": "application/pdf"}, "get.php.pdf"),
        (
            "x",
            workbook(),
            {"Content-Disposition": 'attachment; filename="../a b.xlsx"'},
            "a_b.xlsx",
        ),
        (
            "berths.csv",
            b"name,state\nBerth 41,free\n",
            {"Content-Type": "text/plain"},
            "berths.csv",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_known_by_content_saved_and_read(internet, path, content, headers, name):
    internet.serve(f"a.example/{path}", Http(body=content, headers=headers))
    with toolbox() as tools:
        shown = tools.visit_page(f"a.example/{path}")
        assert tools.visit_page(f"a.example/{path}") == shown
        assert shown.endswith(tools.read_file(name))
        assert (tools.agent.workspace.root / name).read_bytes() == content
    assert f"Saved as {name}," in shown
    assert "Berth 41" in shown


@pytest.mark.slow
def test_a_picture_is_shown_to_a_model_that_sees(internet):
    Image.new("RGB", (40, 30), "red").save(file := io.BytesIO(), "PNG")
    internet.serve("a.example/flag.png", file.getvalue())
    with toolbox(vision=True) as tools:
        assert "Saved as flag.png" in tools.visit_page("a.example/flag.png")
        assert [picture.size for picture in tools.agent.files.take_pictures()] == [(40, 30)]


def test_a_download_replaces_nothing_and_follows_no_link(internet, tmp_path):
    internet.serve("a.example/a.bin", b"\x01\x02\x03 of no known type")
    with toolbox() as tools:
        (tools.agent.workspace.root / "a.bin").symlink_to(tmp_path / "outside")
        assert "Saved as 2-a.bin" in tools.visit_page("a.example/a.bin")
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize("status", [403, 404, 410])
def test_a_page_that_is_gone_offers_its_capture(internet, status):
    internet.serve("a.example/old", html("No.", status=status))
    internet.serve(CDX, [["timestamp", "original"], ["20190302101500", "http://a.example/old"]], [])
    with toolbox() as tools:
        offer = rf"{status}.*wayback\('https://a.example/old'\) has a copy from 2019-03-02"
        with pytest.raises(WebError, match=offer):
            tools.visit_page("a.example/old")
        with pytest.raises(WebError, match=r"no capture.*JSON API"):
            tools.visit_page("a.example/never")


def test_the_archive_is_not_told_of_a_private_address(internet):
    with toolbox(allow_private_hosts=True) as tools, pytest.raises(WebError, match="404"):
        tools.visit_page(f"{internet.url}/payroll")
    assert not internet.asked(CDX)


@pytest.mark.parametrize(
    "wall",
    [
        html('<div id="root"></div><script src="app.js"></script>'),
        html("<p>Home About Products Contact Blog Careers<p>Loading...<script></script>"),
        html("<noscript>You need to enable JavaScript to run this app.</noscript>"),
        html(
            "<p>One more step before you can see the site.</p>", "<title>Just a moment...</title>"
        ),
    ],
)
def test_a_wall_offers_its_capture_and_is_not_cached(internet, wall):
    internet.serve("a.example/", wall, html("<p>High water at six.</p>"))
    internet.serve(CDX, [["timestamp", "original"], ["20190302101500", "http://a.example/"]])
    with toolbox(browser="off") as tools:
        assert "has a copy from 2019-03-02" in tools.visit_page("a.example")
        assert tools.visit_page("a.example").endswith(")\n\nHigh water at six.")


def test_a_short_page_that_asks_for_scripts_or_mentions_a_captcha_is_no_wall(internet):
    text = "The harbour office has had a captcha since May. " * 8
    internet.serve("a.example/", html(f"<noscript>Please enable JavaScript</noscript><p>{text}"))
    with toolbox() as tools:
        assert "wall" not in tools.visit_page("a.example")


@pytest.mark.parametrize("address", ["doi:10.1234/tide.7", "https://press.example/article/7"])
def test_a_walled_paper_offers_an_open_copy(internet, address):
    doi = '<meta name="citation_doi" content="10.1234/tide.7">'
    internet.serve("doi.org/10.1234/tide.7", redirect("https://press.example/locked"))
    internet.serve("press.example/locked", html("No.", status=403))
    internet.serve(
        "press.example/article/7", html("Abstract. Access through your institution", doi)
    )
    copy = {"url_for_pdf": None, "url": "https://repository.example/7"}
    internet.serve("api.unpaywall.org/v2/10.1234/tide.7", {"oa_locations": [copy]})
    work = {
        "title": ["On\n   <i>tides</i> &amp; winds"],
        "link": [{"URL": "https://press.example/7.pdf"}],
    }
    internet.serve("api.crossref.org/works/10.1234/tide.7", {"message": work})

    def told(**settings):
        with toolbox(**settings) as tools:
            try:
                return tools.visit_page(address)
            except WebError as error:
                return str(error)

    anonymous = told(contact=None)
    assert "https://press.example/7.pdf" in anonymous
    assert "'On tides & winds'" in anonymous
    assert not internet.asked("api.unpaywall.org")
    assert "open-access copy: https://repository.example/7" in told()
    assert internet.asked("api.unpaywall.org")[0].query == {"email": "me@example.org"}
