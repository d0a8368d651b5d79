"""The browser's tools, with a real Chromium on a made-up web."""

import io
import json

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from tests.browser import chromium_path
from tests.helpers import Http
from tests.internet import html, redirect, toolbox
from tools import InputError
from tools.web.http.errors import WebError

SHELL = """<div id=root></div><script>
    fetch('/api').then(reply => reply.json()).then(kilns => setTimeout(() => {
      root.innerHTML = kilns.map(k => `<p><a href="/kiln/${k}">${k}</a> burned lime.`).join('')
    }, 700))</script>"""
REGISTER = """<p>The register of kilns.</p><p hidden>Not yet shown</p>
    <label>Name <input id=kiln></label> <label for=fuel>Fuel</label>
    <select id=fuel><option value=g>Gas<option value=c>Coal</select>
    <label><input type=checkbox id=ruins> With ruins</label>
    <button onclick="out.innerText = [kiln.value, fuel.value, ruins.checked].join('/')">Go</button>
    <button disabled>Next</button><p id=out></p>
    <table><tr><th id=head>Kiln<th>
    <tr><td>Ashby<td><button onclick="out.innerText = 1821">Details</button>
    <tr><td>Brill<td><button onclick="out.innerText = 1850">Details</button></table>
    <script>
    head.addEventListener('click', () => out.innerText = 'Sorted');
    onkeydown = event => { if (event.key == 'Escape') out.innerText = 'Escaped' };
    </script>"""


@pytest.fixture
def tools(internet):
    with toolbox(browser=chromium_path(), vision=True) as tools:
        yield tools


def test_visit_page_runs_the_scripts_of_an_empty_shell(internet, tools):
    internet.serve("a.example/", html(f"{SHELL}<button>More</button>"))
    internet.serve("a.example/api", ["Ashby", "Brill"])
    internet.serve("a.example/kiln/Brill", html("<p>Built in 1850."))
    page = tools.visit_page("a.example")
    assert "[Brill](https://a.example/kiln/Brill) burned lime." in page
    assert "[button: More]" in page
    assert "JSON, which visit_page can read: https://a.example/api\n" in page
    assert "1850" in tools.visit_page("a.example", link="Brill")
    assert "gaia-agent/" in internet.asked("a.example/api")[0].headers["User-Agent"]
    assert {request.address.partition("/")[0] for request in internet.requests} == {"a.example"}
    for call in (tools.browser_read, tools.browser_back, tools.browser_screenshot):
        with pytest.raises(InputError, match=r"No page is open.*browser_open"):
            call()


@pytest.mark.slow
def test_fields_are_shown_and_filled_in(internet, tools):
    internet.serve("a.example/", html(REGISTER))
    page = tools.browser_open("a.example")
    assert "[field: Name = '']" in page
    assert "[list: Fuel = 'Gas', from: Gas | Coal]" in page
    assert "[ ] With ruins" in page
    assert "[button: Next (disabled)]" in page
    assert "Not yet shown" not in page
    assert "[field: Name = 'Łódź kiln']" in tools.browser_type("name", "Łódź kiln")
    tools.browser_select("Fuel", "coal")
    assert "[x] With ruins" in tools.browser_click("With ruins")
    assert "Łódź kiln/c/true" in tools.browser_click("[button: Go]")
    assert "text has not changed" in tools.browser_click("Go")
    assert "Escaped" in tools.browser_press("esc")
    assert "Sorted" in tools.browser_click("Kiln")


@pytest.mark.slow
def test_an_unclear_or_missing_target_gets_the_candidates(internet, tools):
    internet.serve("a.example/", html(REGISTER))
    tools.browser_open("a.example")
    with pytest.raises(InputError, match=r"(?s)'Details #1'.*Ashby.*'Details #2'.*Brill"):
        tools.browser_click("Details")
    with pytest.raises(InputError, match="Nothing on the page is called 'Details #0'"):
        tools.browser_click("Details #0")
    assert "1850" in tools.browser_click("Details #2")
    with pytest.raises(InputError, match=r"closest:\n- 'Details' \(button\)"):
        tools.browser_click("Detials")
    with pytest.raises(InputError, match=r"'Name' \(field\)"):
        tools.browser_type("Search", "x")
    with pytest.raises(InputError, match=r"Gas \| Coal"):
        tools.browser_select("Fuel", "Peat")
    with pytest.raises(InputError, match="disabled"):
        tools.browser_click("Next")
    with pytest.raises(WebError, match="Unknown key"):
        tools.browser_press("Any")


@pytest.mark.slow
def test_links_new_tabs_and_the_way_back(internet, tools):
    cover = "<div style='position:fixed;inset:0'>We use cookies.</div>"
    links = "<a href=/two>On</a> <a href=/three target=_blank>Tab</a> <a href=/gone>Gone</a>"
    internet.serve("a.example/", html(f"<p>Page one. {links}"))
    internet.serve("a.example/two", redirect("https://b.example/"))
    internet.serve("b.example/", html(f"<p>Page two. <form><input name=q></form>{cover}"))
    internet.serve("a.example/three", html(f"<p>Page three. {links}{cover}"))
    tools.browser_open("a.example")
    with pytest.raises(InputError, match="no earlier page"):
        tools.browser_back()
    assert "Page two" in tools.browser_click("On")
    assert "https://b.example/?q=lime" in tools.browser_type("q", "lime", enter=True)
    tools.browser_back()
    assert "Page one" in tools.browser_back()
    assert "Page three" in tools.browser_click("Tab")
    assert "answered 404" in tools.browser_click("Gone")
    assert "Page three" in tools.browser_back()
    assert "Page one" in tools.browser_back()


@pytest.mark.slow
def test_frames_shadow_trees_and_grids_are_read(internet, tools):
    page = """<iframe src="https://b.example/"></iframe><kiln-card id=card></kiln-card>
        <div role=grid><div><div role=row><span role=columnheader>Kiln</span>
        <span role=columnheader>Year</span></div>
        <div role=row><span role=gridcell>Ashby</span>
        <span role=gridcell>1821</span></div></div></div>
        <script>card.attachShadow({mode: 'open'}).innerHTML = 'In the shadow tree'</script>"""
    internet.serve("a.example/", html(page))
    internet.serve("b.example/", html("<button onclick='this.after(`In a frame`)'>More</button>"))
    assert "In the shadow tree" in tools.browser_open("a.example")
    assert "In a frame" in tools.browser_click("More")
    (table,) = tools.browser_read(tables=True)
    assert (table["columns"], table["rows"]) == (["Kiln", "Year"], [["Ashby", "1821"]])


@pytest.mark.slow
def test_a_long_page_shows_what_scrolling_has_added(internet, tools):
    rows = "".join(f"<tr><td>Day {n}<td>calm sea" for n in range(700))
    more = "onscroll = () => log.insertAdjacentHTML('beforeend', '<tr><td>Last<td>a whale')"
    page = f"<table><tr><th>When<th>What<tbody id=log>{rows}</table><script>{more}</script>"
    internet.serve("a.example/", html(page))
    assert "call browser_read with part=2" in tools.browser_open("a.example")
    assert tools.browser_scroll().endswith("| When | What |\n|---|---|\n| Last | a whale |")
    assert "Day 699" in tools.browser_read(part=2)


@pytest.mark.slow
def test_downloads_land_in_the_workspace(internet, tools):
    canvas = Canvas(pdf := io.BytesIO())
    canvas.drawString(72, 700, "Berth 41")
    canvas.save()
    made = "link.href = URL.createObjectURL(new Blob(['kiln,year\\nAshby,1821']))"
    page = f"""<p>Reports: <a href=/r.pdf target=_blank>PDF</a> <a href=/t.csv download>Table</a>
        <a id=link download="../made.csv">Export</a><script>{made}</script>"""
    internet.serve("a.example/", html(page))
    kind = {"Content-Type": "application/pdf"}
    internet.serve("a.example/r.pdf", Http(body=pdf.getvalue(), headers=kind))
    internet.serve("a.example/t.csv", Http(body="kiln,year\nBrill,1850\n", drip=0.2))  # Slow.
    assert "Berth 41" in tools.browser_open("a.example/r.pdf")
    tools.browser_open("a.example")
    assert "Berth 41" in tools.browser_click("PDF")
    assert "Saved as t.csv" in tools.browser_click("Table")
    assert "1821" in tools.browser_click("Export")
    files = {path.name for path in tools.agent.workspace.root.iterdir() if path.is_file()}
    assert files == {"r.pdf", "t.csv", "made.csv"}


@pytest.mark.slow
def test_a_style_sheets_colours_are_told_and_can_be_seen(internet, tools):
    table = (
        "<table><tr><th>Name<th>Year<tr class=won><td>Ashby<td>2001<tr><td>Brill<td>2002</table>"
    )
    internet.serve("a.example/", html(table, "<link rel=stylesheet href=/s.css>"))
    sheet = Http(body=".won {background: #0f0}", headers={"Content-Type": "text/css"})
    internet.serve("a.example/s.css", sheet)
    assert "(With green background: row 1 (Ashby, 2001).)" in tools.browser_open("a.example")
    assert tools.browser_screenshot(full_page=True).startswith("Saved as screenshot.png")
    saved = Image.open(tools.agent.workspace.root / "screenshot.png").convert("RGB")
    assert (0, 255, 0) in {colour for _, colour in saved.getcolors(2**24)}
    assert len(tools.agent.files.take_pictures()) == 1


@pytest.mark.slow
def test_an_attempt_has_one_set_of_cookies_and_another_has_none_of_them(internet, tools):
    agree = "<button onclick=\"confirm('Sure?') && (document.cookie = 'terms=yes')\">Agree</button>"
    internet.serve(
        "a.example/", Http(200, agree, {"Set-Cookie": "id=1", "Content-Type": "text/html"})
    )
    internet.serve("a.example/who", lambda request: [request.headers["Cookie"]])
    tools.visit_page("a.example")
    assert "id=1" in tools.browser_open("a.example/who")
    tools.browser_open("a.example")
    assert "we agreed: Sure?" in tools.browser_click("Agree")
    assert json.loads(tools.visit_page("a.example/who")) == ["id=1; terms=yes"]
    with toolbox() as other:
        assert "[null]" in other.browser_open("a.example/who")
