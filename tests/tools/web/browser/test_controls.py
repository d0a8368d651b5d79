"""The controls that real sites have, in a real Chromium."""

import io
import threading

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.browser import chromium_path
from tests.helpers import Http
from tests.internet import html, toolbox
from tools import InputError
from tools.web.http.errors import RefusedError, WebError

pytestmark = pytest.mark.slow

QUESTION = "In which year did Mara Voss first light the Quillon kiln in the valley?"
BANNER = """<div id=banner style='position:fixed;inset:0;background:#0008'>We use cookies.
    <button onclick='banner.remove()'>Accept</button></div>"""


@pytest.fixture(scope="module", autouse=True)
def _one_chromium():
    """An agent that stays open keeps Chromium running between the tests."""
    with toolbox(browser=chromium_path()):
        yield


@pytest.fixture
def tools(internet):
    with toolbox(QUESTION, browser=chromium_path(), vision=True) as tools:
        yield tools


@pytest.fixture
def show(internet, tools):
    def show(body):
        internet.serve("a.example/", html(f"{body}<p>The register of kilns.</p><p id=out></p>"))
        return tools.browser_open("a.example")

    return show


def test_hovering_opens_menus_and_tooltips(show, tools):
    page = show("""<style>.menu ul {display: none} .menu:hover ul {display: block}</style>
        <div class=menu>Records<ul><li onclick="out.innerText = 'Dues 731'">By year</ul></div>
        <abbr title="Hundredweight">cwt</abbr>
        <svg width=200 height=100><path aria-label=Ring d="M0 0H99V99H0ZM9 9V90H90V9Z"
          onmouseover="out.innerText = 'Ring 17'"/><rect x=120 width=50 height=50>
          <title>May: 44</title></rect></svg>""")
    assert "By year" not in page
    assert "By year" in tools.browser_hover("Records")
    assert "Dues 731" in tools.browser_click("By year")
    assert "Its tooltip: Hundredweight" in tools.browser_hover("cwt")
    assert "Its tooltip: May: 44" in tools.browser_hover("May")
    ring = tools.browser_hover("Ring")  # Its middle is a hole.
    assert "Ring 17" in ring
    assert "covered" not in ring


def test_a_position_is_a_point_of_the_last_screenshot(show, tools):
    show("""<body style='margin:0'><canvas width=600 height=3000 style='display:block'
        onclick="out.innerText = `Click ${event.pageX},${event.pageY}`"
        onmousemove="out.innerText = `Over ${event.pageX},${event.pageY}`"></canvas>""")
    assert "Over 40,50" in tools.browser_hover((40, 50))
    assert "Click 300,200" in tools.browser_click([300, 200.0])
    assert "Click 7,8" in tools.browser_click("(7, 8)")
    with pytest.raises(InputError, match=r"outside the screenshot.*1280 x 900"):
        tools.browser_click((10, 2500))
    with pytest.raises(InputError, match=r"a position \(x, y\)"):
        tools.browser_click((1, 2, 3))
    assert "to (1280, 3" in tools.browser_screenshot(full_page=True)
    assert "Click 10,2500" in tools.browser_click((10, 2500))
    assert "Click 10,20" in tools.browser_click((10, 20))


def test_a_maps_markers_are_counted_and_told_apart(show, tools):
    marker = """<img role=button alt=Marker width=20 height=20 onclick="out.innerText = 'Kiln {0}'"
        style='position:absolute;left:{0}00px;top:300px'>"""
    page = show("".join(map(marker.format, range(1, 7))))
    assert page.count("[button: Marker]") == 1
    assert "(6 of these" in page
    with pytest.raises(InputError, match=r"'Marker #2': button 'Marker' at \(210, 310\)"):
        tools.browser_click("Marker")
    assert "Kiln 5" in tools.browser_click("Marker #5")


def test_dragging(show, tools):
    show("""<input type=range style='position:absolute;left:400px;top:0;width:200px;margin:0'
          value=0 oninput="out.innerText = 'Level ' + value">
        <p draggable=true>Ashby</p><div aria-label=Basket style='height:80px'
          ondragover='event.preventDefault()' ondrop="out.innerText = 'Dropped'"></div>""")
    assert "Level 100" in tools.browser_drag((408, 8), (640, 8))
    assert "Dropped" in tools.browser_drag("Ashby", "Basket")
    with pytest.raises(InputError, match="Nothing on the page is called 'Bin'"):
        tools.browser_drag("Ashby", "Bin")


def test_a_script_returns_data_and_has_only_the_pages_rights(show, tools, internet):
    with pytest.raises(InputError, match="No page is open"):
        tools.browser_run("1")
    internet.serve("a.example/api", {"tons": 9})
    show("<script>const chart = {years: [1821, 1850], seen: new Date(0)}</script><li>A<li>B</li>")
    for script, value in {
        "chart": {"years": [1821, 1850], "seen": "1970-01-01T00:00:00.000Z"},
        "document.querySelectorAll('li')": ["A", "B"],
        "[undefined, NaN, new Set([1]), new Map([['a', 2n]])]": [None, None, [1], {"a": "2"}],
        "() => chart.years.length": 2,
        "const reply = await fetch('/api'); return reply.json()": {"tons": 9},
        "undefined": None,
        "typeof require + typeof process": "undefinedundefined",
        f"fetch('{internet.url}/own').then(reply => reply.ok, () => false)": False,
    }.items():
        assert tools.browser_run(script) == value
    assert not internet.asked("127.0.0.1")
    with pytest.raises(WebError, match="crashes is not defined"):
        tools.browser_run("crashes")
    with pytest.raises(WebError, match=r"fields that you need\. It has: years, seen, own"):
        tools.browser_run("chart.own = chart")
    assert "register" in tools.browser_read()


@pytest.mark.parametrize("script", ["({rows: [words]})", "throw Error(words)"])
def test_a_scripts_result_passes_the_leak_guard(show, tools, script):
    show(f"<script>const words = {QUESTION!r}.replace(' ', '\\n') + ' 1821'</script>")
    with pytest.raises(RefusedError, match="withheld"):
        tools.browser_run(script)


OPEN_LIST = """function offer(names, role) {
      window.list?.remove();
      window.list = document.body.appendChild(document.createElement('ul'));
      for (const name of names) {
        const item = list.appendChild(document.createElement('li'));
        item.role = role; item.innerText = name;
        item.onmousedown = () => { out.innerText = 'Chose ' + name; list.remove() };
      }
    }
    const NAMES = ['Nigeria', 'Niger', 'Mali']"""
DROPDOWNS = {
    "aria": """<span id=l>Land</span><div role=combobox aria-labelledby=l
        onmousedown="setTimeout(offer, 500, NAMES, 'option')">Mali</div>""",
    "plain": """<span>Land</span><div style='cursor:pointer'
        onclick="offer(NAMES, null)">Choose</div>""",
    "typed": """<input role=combobox aria-label=Land
        oninput="offer(NAMES.filter(name => name.startsWith(value)), 'option')">""",
    "loose label": """<label>Land</label><div><div><div>Choose</div><div><input role=combobox
        onfocus="offer(NAMES, null)"></div></div></div>""",
    "unseen options": """<input readonly role=combobox aria-label=Land
        onclick="offer(NAMES, null); codes.hidden = false"><div id=codes hidden role=listbox
        style='width:0;overflow:hidden'><div role=option>ng</div></div>""",
    "hidden select": """<label for=s>Land</label><select id=s hidden
        onchange="out.innerText = 'Chose ' + value"><option>Nigeria<option>Niger</select>""",
    "virtual": """<button aria-haspopup=listbox aria-label=Land onclick="box.hidden = false; draw()"
        >Mali</button><div id=box hidden style='height:60px;overflow:auto' onscroll='draw()'>
        <div id=rows style='height:400px;position:relative'></div></div><script>
        draw = () => { const first = Math.floor(box.scrollTop / 20);
          rows.innerHTML = [0, 1, 2, 3].map(n => n + first).map(n => `<div role=option
            style='position:absolute;top:${n * 20}px' onclick="out.innerText = 'Chose ' + innerText"
            >${{1: 'Nigeria', 12: 'Niger'}[n] ?? 'Land ' + n}</div>`).join('') }</script>""",
}


@pytest.mark.parametrize("kind", DROPDOWNS)
def test_a_choice_is_made_in_any_dropdown(show, tools, kind):
    show(f"<a href=/niger>Niger</a><script>{OPEN_LIST}</script><hr>{DROPDOWNS[kind]}")
    assert "Chose Niger\n" in tools.browser_select("Land", "Niger") + "\n"


def test_a_dropdown_shows_its_value_and_a_wrong_choice_gets_the_right_ones(show, tools):
    page = show(f"<input aria-label=Note><script>{OPEN_LIST}</script>{DROPDOWNS['aria']}")
    assert "[list: Land = 'Mali']" in page
    tools.browser_type("Note", "Keep")
    with pytest.raises(InputError, match=r"Nigeria \| Niger \| Mali"):
        tools.browser_select("Land", "Chad")
    assert "[field: Note = 'Keep']" in tools.browser_read()


def test_several_choices_are_made_at_once(show, tools):
    show("<select multiple aria-label=Ware><option>Lime<option>Brick<option>Tile</select>")
    assert "'A | B'" in tools.browser_select("Ware", "Brick")
    assert "Ware = 'Lime | Tile'" in tools.browser_select("Ware", "Lime | Tile")


def test_a_widget_is_shown_and_used_in_place_of_its_hidden_input(show, tools):
    page = show("""<input type=checkbox id=a style='position:absolute;clip:rect(0,0,0,0)'>
        <label for=a>Lime</label><input aria-hidden=true tabindex=-1 value=code7>
        <p role=slider aria-label=Year aria-valuenow=1900 style='height:9px'></p>""")
    assert "[slider: Year = '1900']" in page
    assert "code7" not in page
    page = tools.browser_click("Lime")
    assert "[x] Lime" in page
    assert "covered" not in page


def test_styled_and_aria_controls_show_their_state(show, tools):
    page = show("""<style>label {cursor: pointer}</style>
        <input type=checkbox id=a hidden checked><label for=a>Lime</label>
        <label><input type=radio style='display:none'><span></span>Brick</label>
        <label><input type=checkbox style='opacity:0'><span></span>Tile</label>
        <button role=switch aria-checked=true aria-label=Ruins></button>
        <div role=checkbox aria-checked=mixed onclick="ariaChecked = 'true'">All</div>
        <button aria-pressed=true>Bold</button><b role=tab aria-selected=true>Map</b>
        <label>Name <input></label><input name=town>""")
    shown = "[x] Lime", "[ ] Brick", "[ ] Tile", "[x] Ruins", "[-] All", "Bold (pressed)]"
    for text in (*shown, "Map (selected)]", "[field: town = '']"):
        assert text in page
    assert "[ ] Lime" in tools.browser_click("[x] Lime")
    for name in ("Brick", "Tile", "All"):
        assert f"[x] {name}" in tools.browser_click(name)


def test_values_that_a_style_sheet_sets_apart_stay_apart(show):
    page = show("""<style>.far {margin-left: 8px} .list * + ::before {content: '/'}</style>
        <p><b>12</b><b class=far>34</b><p class=list><span>oats</span><span>rye</span>
        <p>her<mark style='padding:3px'>ring</mark>""")
    assert "**12** **34**\n\noats rye\n\nherring" in page


def test_a_tables_cells_are_plain_values_and_icons(show, tools):
    show("""<table><tr><th onclick=1>Tons<th>Sunk<th>Sold<tr><td style='cursor:pointer'>42
        <td><svg width=9 height=9><use href='#icon-tick'/></svg>
        <td><svg data-testid=CloseIcon width=9 height=9></svg></table>""")
    (table,) = tools.browser_read(tables=True)
    assert table["columns"][0] == "Tons"
    assert table["rows"] == [["42", "(tick icon)", "(close icon)"]]


def test_a_date_in_the_wrong_form_is_refused(show, tools):
    show("<input type=date aria-label=Day>")
    with pytest.raises(InputError, match="like 2019-07-04"):
        tools.browser_type("Day", "03/04/2020")
    assert "Day = '2020-03-04'" in tools.browser_type("Day", "2020-03-04")


def test_a_click_says_what_covers_its_target(show, tools, internet):
    internet.serve("a.example/in", html("<button>Inner</button>"))
    show(f"""<button onmousedown="out.innerText = 'Herring 912'">Landings</button>
        <iframe src=/in></iframe>{BANNER}""")
    covered = tools.browser_click("Landings")
    assert 'covered by "We use cookies. Accept"' in covered
    assert "Herring 912" in covered
    assert "covered by" in tools.browser_click("Inner")
    tools.browser_click("Accept")
    assert "covered" not in tools.browser_click("Landings")


@pytest.mark.parametrize(
    "keeps_focus",
    [
        "box.showModal()",
        "box.show(); addEventListener('focusin', () => setTimeout(() => mail.focus(), 20))",
    ],
)
def test_nothing_is_typed_into_a_dialog_that_covers_the_field(show, tools, keeps_focus):
    show(f"""<label>Vessel <input></label><dialog id=box style='position:fixed;inset:0;margin:0'>
        <form method=dialog onsubmit="out.innerText = 'Consent'">Join our list.
        <input id=mail aria-label=Mail></form></dialog><script>{keeps_focus}</script>""")
    with pytest.raises(InputError, match=r'covered by "Join our list\.", so nothing was typed'):
        tools.browser_type("Vessel", "Tern", enter=True)
    page = tools.browser_read()
    assert "[field: Mail = '']" in page
    assert "Consent" not in page


def test_nothing_is_typed_into_a_banner_that_takes_the_focus(show, tools):
    show("""<label>Vessel <input onfocus='mail.focus()'></label>
        <div role=dialog style='position:fixed;bottom:0'><input id=mail aria-label=Mail></div>""")
    with pytest.raises(InputError, match="nothing was typed"):
        tools.browser_type("Vessel", "Tern", enter=True)
    assert "[field: Mail = '']" in tools.browser_read()


def test_framesets_are_read_and_frames_scroll(internet, tools):
    more = "onscroll = () => document.body.append('The last row')"
    frames = "<frameset cols=1,4><frame src=/menu><frameset rows=1><frame src=/log></frameset>"
    internet.serve("a.example/", Http(body=f"<html>{frames}</frameset></html>"))
    internet.serve("a.example/menu", html("The menu"))
    internet.serve("a.example/log", html(f"<p style='height:3000px'>Log<script>{more}</script>"))
    page = tools.browser_open("a.example")
    assert "The menu" in page
    assert "Log" in page
    assert "loading" not in page
    assert "The last row" in tools.browser_scroll()


def test_closed_shadow_trees_are_read_and_used(show, tools):
    page = show("""<div><template shadowrootmode=closed>Declared</template></div>
        <x-b id=host>Trace</x-b><script>const root = host.attachShadow({mode: 'closed'});
        root.innerHTML = '<label>Crate <input></label><button><slot></slot></button>';
        root.lastChild.onclick = () => out.innerText = 'Shed ' + root.querySelector('input').value
        </script>""")
    assert "Declared" in page
    tools.browser_type("Crate", "K7")
    assert "Shed K7" in tools.browser_click("Trace")


def test_a_written_tab_and_a_prompt(show, tools):
    show("""<button onclick="window.open('').document.write('<p>Dues were 731')">Print</button>
        <button onclick="out.innerText = 'Page ' + prompt('Which?', '3')">Go</button>""")
    assert "Dues were 731" in tools.browser_click("Print")
    assert "register" in tools.browser_back()
    assert "Page 3" in tools.browser_click("Go")
    tools.browser_run("void (prompt = () => 'answer')")
    assert "Page answer" in tools.browser_click("Go")


@pytest.mark.parametrize(
    "opening",
    [
        "window.open(url); URL.revokeObjectURL(url)",
        "location = url",
        "out.innerHTML = `<iframe src=${url}></iframe>`",
        "out.innerHTML = `<embed type=application/pdf src=${url}>`",
        "out.innerHTML = `<object data=${url}></object>`",
    ],
    ids=["tab", "same tab", "frame", "embed", "object"],
)
def test_a_pdf_that_a_script_opens_is_saved_and_read(show, tools, internet, opening):
    canvas = Canvas(pdf := io.BytesIO())
    canvas.drawString(72, 700, "Berth 41")
    canvas.save()
    internet.serve("a.example/r", Http(200, pdf.getvalue(), {"Content-Type": "application/pdf"}))
    show(f"""<button id=b>View</button><script>b.onclick = async () => {{
        const url = URL.createObjectURL(await (await fetch('/r')).blob()); {opening} }}</script>""")
    shown = tools.browser_click("View")
    assert "Berth 41" in shown
    assert ".pdf, for read_file" in shown


def test_no_download_is_dropped(show, tools):
    show("""<button onclick="for (let n = 0; n < 7; n++) Object.assign(document.createElement('a'),
        {href: window.URL.createObjectURL(new Blob([n])), download: n + '.txt'}).click()"
        >All</button>""")
    shown = tools.browser_click("All") + tools.browser_read()
    assert all(f"Saved as {n}.txt" in shown for n in range(7)), shown


@pytest.mark.parametrize("box", ["height:200px;overflow:auto", ""], ids=["box", "window"])
def test_a_virtual_list_skips_no_row_in_silence(show, tools, box):
    page = show(f"""<div style='{box}'><div id=rows style='height:6000px;position:relative'></div>
        </div><script>function draw() {{
          const top = rows.parentNode.scrollTop + scrollY, first = Math.floor(top / 20);
          const count = Math.min(rows.parentNode.clientHeight, innerHeight) / 20 + 1;
          rows.innerHTML = Array.from({{length: count}}, (_, n) => n + first).filter(n => n < 300)
            .map(n => `<div style='position:absolute;top:${{n * 20}}px'>Row ${{n}}.</div>`).join('')
        }} draw(); addEventListener('scroll', draw, true)</script>""")
    assert "only the rows in view" in page
    tools.browser_read(tables=True)
    assert "browser_scroll('down')" in tools.agent.web_tools.take_notes()
    seen = page + tools.browser_scroll("down")
    assert all(f"Row {n}." in seen for n in range(18))
    assert "skipped" not in seen
    assert "may have skipped rows" in tools.browser_scroll("bottom")


def test_a_grid_says_that_columns_are_missing_and_scrolls_to_them(show, tools):
    page = show("""<div id=grid role=grid aria-colcount=9 style='width:200px;overflow:auto'
        onscroll='draw()'></div><script>function draw() {
          const first = Math.floor(grid.scrollLeft / 100) + 1;
          const cell = (text, n) => `<span role=gridcell aria-colindex=${n}>${text} ${n}</span>`;
          const row = (text) => `<div role=row style='width:900px'>
            ${[0, 1, 2].map(n => cell(text, first + n)).join('')}</div>`;
          grid.innerHTML = row('Year') + row('Tons') } draw()</script>""")
    assert "only 3 of this table's 9 columns" in page
    assert "browser_scroll('right')" in page
    (table,) = tools.browser_scroll("right", tables=True)
    assert table["rows"][1] == ["", "Tons 2", "Tons 3", "Tons 4"]


def test_a_page_that_is_still_loading_says_so(show, tools, internet):
    ready = threading.Event()
    internet.serve("a.example/spec", lambda request: ready.wait(60) and ["Ashby"])
    tools.agent.web_tools.web.timeout = 12
    assert "still be" not in show("<p style='height:3000px'>Posts</p><p>Loading more</p>")
    spinner = "<div id=s class=spinner style='height:9px'></div>"
    assert "still be loading" in show(spinner)
    fetching = "fetch('/spec').then(reply => reply.text()).then(text => out.innerText = text)"
    assert "still be loading" in show(f"<script>{fetching}</script>")
    assert "still be loading" in tools.browser_read()
    ready.set()
    page = tools.browser_read()
    assert "Ashby" in page
    assert "loading" not in page


def test_a_long_script_does_not_pass_for_a_quiet_page(internet, tools):
    work = """onload = () => setTimeout(() => {
        for (const end = Date.now() + 4000; Date.now() < end;);
        setTimeout(() => document.body.append('The kiln API'), 500) })"""
    internet.serve("a.example/", html(f"<script>{work}</script>"))
    assert "The kiln API" in tools.browser_open("a.example")
