"""What the model gets of a page: short links, an outline, passages, tables and notes."""

import re

import pytest

from tests.internet import html, toolbox
from tools import InputError
from tools.text import excerpts
from tools.web.pages import views

FILLER = "<p>" + "The valley has many old walls. " * 30
KILNS = "".join(
    f'<li><a href="/kilns/{n}">Kiln {n}</a> (<a href="/plans/{n}.pdf">plan</a>)' for n in range(30)
)
GUIDE = f"""<h2>History</h2>{FILLER * 12}
    <h2>Output</h2><table><caption>Tons of lime</caption><tr><th>Kiln<th>Year<th>Tons
    <tr><td rowspan=2><a href=/ashby>Ashby</a><td>1821<td>40<tr><td>1822<td>55</table>{FILLER * 12}
    <h2>Notes</h2><ol><li>The Brill survey. Retrieved 2 May 2011.
    <li>The Quillon papers. {"A long title. " * 30} Retrieved 9 June 2014.</ol>"""


@pytest.fixture
def tools(internet):
    internet.serve("a.example/list", html(f"<ul>{KILNS}</ul>"))
    internet.serve("a.example/guide", html(GUIDE))
    with toolbox(browser="off") as tools:
        yield tools


def test_links_have_no_addresses_and_each_is_followed_in_one_call(internet, tools):
    internet.serve("a.example/kilns/7", html("<p>The seventh kiln."))
    internet.serve("a.example/plans/7.pdf", "The seventh plan.")
    page = tools.visit_page("a.example/list")
    assert "/kilns/" not in page
    code = re.search(r"\[Kiln 7\] \(\[plan\]\((#\w+)\)\)", page)[1]
    assert "seventh kiln" in tools.visit_page("a.example/list", link="Kiln 7")
    assert "[Kiln 7](https://a.example/kilns/7)" in tools.visit_page("a.example/list", links=True)
    with toolbox() as resumed:  # It has never seen the page.
        assert "seventh plan" in resumed.visit_page("a.example/list", link=code)
    with pytest.raises(InputError, match=r"(?s)Several links.*plans/0.pdf"):
        tools.visit_page("a.example/list", link="plan")


def test_a_long_page_has_an_outline_and_sections(tools):
    assert "part 1: History\npart 2: Output\npart 3: Notes" in tools.visit_page("a.example/guide")
    notes = tools.visit_page("a.example/guide", section="notes")
    assert "Quillon" in notes
    assert "valley" not in notes
    with pytest.raises(InputError, match="a heading: History"):
        tools.visit_page("a.example/guide", section="Histories")


def test_a_search_gives_a_whole_item_or_row_and_not_its_neighbour(tools):
    note = tools.visit_page("a.example/guide", search="Quillon")
    assert "Notes" in note
    assert "9 June 2014" in note
    assert "2 May 2011" not in note
    row = tools.visit_page("a.example/guide", search="1822")
    assert "| Kiln | Year | Tons |" in row
    assert "1821" not in row
    assert "2 May 2011" in tools.visit_page("a.example/guide", search="survey of Brill")


def test_tables_come_as_data(tools):
    assert tools.visit_page("a.example/guide", tables=True) == [
        {
            "heading": "Output",
            "caption": "Tons of lime",
            "columns": ["Kiln", "Year", "Tons"],
            "rows": [["Ashby", "1821", "40"], ["Ashby", "1822", "55"]],
        }
    ]
    assert tools.visit_page("a.example/guide", tables=True, section="Notes") == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('Rope: <span style="text-decoration:line-through">12</span><span>9</span>', "~~12~~"),
        ("<math><msup><mn>10</mn><mn>3</mn></msup></math>", "10^3"),
        ("<math><mfrac><mn>3</mn><mn>8</mn></mfrac></math>", "3/8"),
        ('<div>The fire is lit</div><div style="padding-left:4em">the stone', "  the stone"),
        (
            "<table><tr><th>Name<th>Year<tr style='background:#9f9'><td>Ashby<td>2001"
            "<tr><td>Brill<td>2002</table>",
            "With green background: row 1 (Ashby, 2001)",
        ),
        ("<p>The winners are shaded green.", "Colour or layout may matter"),
        (
            f"<h2>Abstract</h2>{FILLER}<p>This is a preview of subscription content.",
            "This is the free part",
        ),
        ("<html role=banner><p>The keeper's log for the winter.", "keeper's log"),
        pytest.param("<blockquote>Aye " * 2000 + "<p>The end", "The end", id="nested quotes"),
        pytest.param("<code>x</code> " * 10_000 + "<p>The end", "The end", id="code tags"),
    ],
)
def test_meaning_survives(internet, tools, source, expected):
    internet.serve("a.example/", html(source))
    assert expected in tools.visit_page("a.example", whole=len(source) > 10_000)


def test_a_search_leaves_out_what_only_looks_relevant(internet, tools):
    rows = "<tr><td>Jacksonville<td>FL<tr><td>Reno<td>NV"
    internet.serve("a.example/", html(f"<table><tr><td><img src=/logo.png alt=Logo><td>{rows}"))
    found = tools.visit_page("a.example", search="NV")
    assert "Reno" in found
    assert "Jacksonville" not in found
    assert "Logo" not in found
    assert "Jacksonville" in tools.visit_page("a.example", search="son")


def test_a_table_that_lays_out_a_form_is_not_data(internet, tools):
    fields = "<tr><td>Name<td><input name=name><tr><td>Year<td><input name=year>"
    internet.serve("a.example/", html(f"<form><table>{fields}</table></form>{FILLER}"))
    assert tools.visit_page("a.example", tables=True) == []


def test_later_parts_and_searches_do_not_prepare_the_page_again(internet, monkeypatch):
    steps = []

    def watch(module, name):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: steps.append(name) or function(*args))

    watch(views, "shortened")
    for name in ("fold", "passages_in", "WordIndex"):
        watch(excerpts, name)
    internet.serve("a.example/", html("".join(f"<p>Kiln {n} is cold.</p>" for n in range(3000))))
    with toolbox() as tools:
        assert "Kiln 7 is" in tools.visit_page("a.example", search="cold kiln 7")
        before = [*steps]
        assert "Kiln 8 is" in tools.visit_page("a.example", search="cold kiln 8")
        assert "1 matches" in tools.visit_page("a.example", search="Kiln 2999")
        assert "[Part 3 of" in tools.visit_page("a.example", part=3)
    assert set(before) == {"shortened", "fold", "passages_in", "WordIndex"}
    assert steps == before
