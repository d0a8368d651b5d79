"""HTML as Markdown, and its tables as data."""

import gzip
import json
import re
from itertools import product
from urllib.parse import urljoin

import pytest
from w3lib.encoding import html_to_unicode

from tests.helpers import TEST_DATA, needs_data
from tools.html.convert import convert, to_markdown
from tools.html.links import absolute, labels_only


def body_of(source, url="https://a.example/dir/page.html"):
    return to_markdown(source, url)["body"]


def rows_of(source):
    lines = [line for line in body_of(source).splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('see <a href="../b c.pdf" title="t"> this</a>', "[this](https://a.example/b%20c.pdf)"),
        ('<base href="/x/"><a href="y">y</a>', "[y](https://a.example/x/y)"),
        ('<a href="#top">up</a> <a href="javascript:go()">go</a> <a href="//[">x</a>', "up go x"),
        (
            '<h2><img src="data:,x" data-src="/i.png" alt="Map"></h2>',
            "![Map](https://a.example/i.png)",
        ),
        ('<video><source src="v.mp4"></video>', "[video](https://a.example/dir/v.mp4)"),
        ('<iframe src="//b.example/embed/1"></iframe>', "[embedded](https://b.example/embed/1)"),
        ("10<sup>3</sup> m<sup>[4]</sup> a_b*c&nbsp;H<sub>2</sub>O", "10^3 m[4] a_b*c H_(2)O"),
        ('<math alttext="x^2"><mi>x</mi></math><script>no()</script>.', "$x^2$."),
        (
            "10<sup>n</sup> 2<sup>n+1</sup> 4<sup>th</sup> 7<sup><a href=#n>3</a>",
            "10^n 2^(n+1) 4th 7[3]",
        ),
        ("<ol reversed><li>a<li>b</ol><ol><li value=7>c<li>d</ol>", "2. a\n1. b\n\n7. c\n8. d"),
        ("<ol type=I start=4><li>a<ol type=a><li>b</ol></ol>", "IV. a\n  a. b"),
        ("<blockquote>Aye<footer>The mate</footer></blockquote>", "> Aye\n>\n> The mate"),
        ('<img srcset="/s.jpg 1x, /l.jpg 2x">', "![](https://a.example/l.jpg)"),
        ('<img src="/blank.gif" data-lazy-src="/b.jpg">', "![](https://a.example/b.jpg)"),
        ('<time datetime="2019-07-04">Today</time> <s>4</s>', "Today (2019-07-04) ~~4~~"),
        ("<pre>a  <b>b</b>\n\n\n <a href=/c>c</a></pre>", "a  b\n\n\n [c](https://a.example/c)"),
        ("<p>one<br>&nbsp;&nbsp;two</p></html><p>three", "one\n  two\n\nthree"),
        ('<script src="a.js"/><p>XHTML</p>', "XHTML"),
        ("<table><td>Menu<td><h3>News</h3><p>one<p>two</table>", "Menu\n\n### News\n\none\n\ntwo"),
        pytest.param("<div>" * 280 + "a" + "</div>" * 280 + "b", "a\n\nb", id="deep"),
        pytest.param("<font>line " * 3000 + "<p>the end", "the end", id="unclosed"),
    ],
)
def test_markup(source, expected):
    assert expected in body_of(source)


@pytest.mark.parametrize("base", ["https://a.example/x/y?z#w", "http://u@a.example:81"])
def test_a_link_is_resolved_as_urljoin_does_it(base):
    pieces = ["", "/", ".", "..", "a", "b.c", "?", "#", ";", ":", "%20", "é"]
    for start in ("", "/", "//b.example", "http://b.example/", "https://b.example/"):
        for link in filter(None, map("".join, product([start], *[pieces] * 3))):
            joined = urljoin(base, link)
            assert absolute(base, link) == (joined if re.match("https?:", joined) else ""), link


def test_what_the_head_says():
    head = '<meta name=Author content="The Trust">'
    head += '<meta property="article:published_time" content=2019>'
    assert to_markdown(head, "https://a.example/")["about"] == "Author: The Trust\nPublished: 2019"


GRID = "<table><tr><td>a<td>b<tr><td><td>d</table>"


@pytest.mark.parametrize(
    "source",
    [
        "<table><td>a<td>b<tr><td><td>d</table>",
        "<table><thead><th>a<th>b</thead><tr><td><td>d</table>",
        "<table><tr><td><font>a<td><div>b<tr><td><center><td>d</table>",
        "<table><tr><td>a<td>b<tr><td><td><table><td>d</table></table>",
        "<table><tr><th><div hidden>0</div>a<th>b<tr><td><td><span class=sortkey>1</span>d</table>",
        f"<table><tr><th>Site<tr><td>{GRID}</table>",
        f"<table><tr><th>Menu<th>News<tr><td>Home<td>{'Calm. ' * 200}{GRID}</table>",
        "<font><div>line" * 500 + GRID,
    ],
    ids=range(8),
)
def test_a_table_keeps_its_cells_however_it_is_written(source):
    assert rows_of(source) == [["a", "b"], ["", "d"]]


def test_spans_are_filled_in():
    table = """<table><caption>Catch</caption>
        <tr><th rowspan=2>Port<th colspan=2>Tonnes
        <tr><th>2019<th>2020
        <tr><td rowspan="2">Holm<td>4<td rowspan=9><span style="display:none">007</span>7
        <tr><td>a|b<br>c
        <tr><td>Ness<td><ul><li>x<li>y</ul></table>"""
    assert body_of(table).startswith("Catch\n")
    assert rows_of(table) == [
        ["Port", "Tonnes", "Tonnes"],
        ["Port", "2019", "2020"],
        ["Holm", "4", "7"],
        ["Holm", "a\\|b<br>c", "7"],
        ["Ness", "- x<br>- y", "7"],
    ]


def test_a_table_inside_a_layout_table_and_an_overstated_banner():
    inner = "<table><tr><td colspan=99>All</td></tr><tr><td>a</td><td>b</td></tr></table>"
    assert rows_of(f"<table><tr><td>Menu</td><td>{inner}</td></tr></table>") == [
        ["All", "All"],
        ["a", "b"],
    ]


def test_a_table_inside_a_cell_leaves_the_rows_whole():
    inner = "<table><tr><td>1901</td><td>lit</td></tr><tr><td>1950</td><td>shut</td></tr></table>"
    infobox = f"<table><tr><th>Name<td>Holm<tr><th>Events<td>{inner}<tr><th>Height<td>30</table>"
    assert rows_of(infobox) == [
        ["Name", "Holm"],
        ["Events", "1901 \\| lit<br>1950 \\| shut"],
        ["Height", "30"],
    ]


def data_of(source):
    (table,) = convert(source, "https://a.example/")["tables"]
    return [table["columns"], *table["rows"]]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<span>Tern</span><span>1871</span><span>42</span>", "Tern 1871 42"),
        (
            "<x-a>12%</x-a><!-- --><x-a>-3</x-a><x-a>$5</x-a><x-a>GBR</x-a><i></i><data>USA</data>",
            "12% -3 $5 GBR USA",
        ),
        ("<span><span>Holm</span></span><span><small>Ness</small></span>", "Holm Ness"),
        ("<span class=tag>tern</span><span class=tag>skua</span>", "tern skua"),
        ("<div class='row d-flex'><span>tern</span><span>skua</span></div>", "tern skua"),
        ("<style>.r{display:grid}</style><p class=r><span>a</span><span>b</span>", "a b"),
        ("tern<span style='display:block'>skua</span>", "tern skua"),
        ("19<span class=cents>95</span> Inbox<span class=badge>3</span>", "19 95 Inbox 3"),
        (
            "<span class=initial>T</span><span>ern</span> <span>T</span><span>ERN</span>",
            "Tern TERN",
        ),
        ("<span>un</span><span>told</span> H<span class=n>2</span>O", "untold H2O"),
        ("<span>$</span><span>1,</span><span>234</span><span>.50</span>", "$1,234.50"),
        ("<span style='font-size:9pt'>201</span><span style='font-size:9pt'>9</span>", "2019"),
        ("<b>18</b><b>71</b> <span>10</span><sup>3</sup>", "**1871** 10^3"),
        ("<code><span>x</span><span>1</span></code>", "`x1`"),
        ("<span>2019</span><span>年</span><span>東京</span>", "2019年東京"),
        ("<x-chip>tern</x-chip><x-chip>skua</x-chip>", "tern skua"),
        ("<span class=sortkey>7001180</span>18%", "18%"),
    ],
)
def test_neighbouring_values_stay_apart_and_a_split_word_stays_whole(source, expected):
    assert body_of(source) == expected


def test_an_aria_table_is_a_table():
    def row(index, *cells, role="gridcell"):
        inner = "".join(f"<div role={role} aria-colindex={n}>{text}</div>" for n, text in cells)
        return f"<div role=row aria-rowindex={index}><div>{inner}</div></div>"

    head = row(1, (1, "Boat"), (2, "Built"), role="columnheader")
    rows = row(3, (2, 1880)) + row(2, (2, 1871)) + row(2, (1, "Tern")) + row(3, (1, "Skua"))
    grid = f"<div role=grid>Fleet{head}<div role=rowgroup>{rows}</div></div>After"
    assert data_of(grid) == [["Boat", "Built"], ["Tern", "1871"], ["Skua", "1880"]]
    assert re.fullmatch(r"(?s)Fleet\n\n\| Boat.*1880 \|\n\nAfter", body_of(grid))
    assert (
        body_of("<p role=cell>Lone</p><div role=table><p role=cell>cells</div>") == "Lone\n\ncells"
    )
    gap = row(1, (1, "Boat"), (2, "Built"), (3, "Tons")) + row(2, (1, "Tern"), (3, 42))
    page = convert(f"<div role=grid aria-rowcount=90>{gap}</div>", "")
    assert page["tables"][0]["rows"][1] == ["Tern", "", "42"]
    assert "only 2 of this table's 90 rows" in page["tables"][0]["caption"] in page["body"]
    assert data_of(f"<div role=grid>{GRID}</div>")[1:] == [["a", "b"], ["", "d"]]


@pytest.mark.parametrize(
    ("cell", "shown", "value"),
    [
        ("<i class='fa-solid fa-fw fa-check'></i>", "(check icon)", "(check icon)"),
        ("<i class='bi bi-anchor'></i>", "(anchor icon)", "(anchor icon)"),
        ("<svg data-testid=CloseIcon><path/></svg>", "(close icon)", "(close icon)"),
        ("<svg><use xlink:href='/s.svg#icon-tick'/></svg>", "(tick icon)", "(tick icon)"),
        ("<ion-icon name=boat></ion-icon>", "(boat icon)", "(boat icon)"),
        ("<svg data-testid=SortIcon></svg>12", "12", "12"),
        ("<img src=/no.png>", "![](https://a.example/no.png)", "no.png"),
        ("<img src=/up.png>7", "![](https://a.example/up.png)7", "7"),
        ("<svg aria-label=No><path/></svg>", "No", "No"),
        ("<svg><title>Yes</title></svg>", "Yes", "Yes"),
        ("<span title=Estimate></span>12 <i class='fa fa-sort'></i>", "Estimate 12", "12"),
        ("<img width=11 src=u.png alt='Arrow Up.svg'> 61,458", "Arrow Up.svg 61,458", "61,458"),
        ("<img src=/u alt=Up.png>7", "![Up.png](https://a.example/u)7", "7"),
        ("<img width=11 src=u.png alt=Tick.svg>", "Tick.svg", "Tick.svg"),
        ("<img width=11 src=u.png alt=Decrease>5%", "Decrease 5%", "Decrease 5%"),
        ("<a href=/p><i title=PDF></i></a>", "[PDF](https://a.example/p)", "PDF"),
        ("<span title='ctx_ver=Z39&rft=1'></span>7", "7", "7"),
        ("<b role=checkbox aria-checked=true></b>", "**[x]**", "[x]"),
    ],
)
def test_an_icon_gives_its_label_and_stays_out_of_a_figure(cell, shown, value):
    table = f"<table><tr><th>Boat<th>Radio<tr><td>Tern<td>{cell}</table>"
    assert (rows_of(table)[1][1], data_of(table)[1][1]) == (shown, value)


def test_a_picture_in_a_spanning_cell_counts_once():
    table = "<table><tr><td rowspan=2 colspan=2><img src=a.png alt=Holm><td>A<tr><td>B</table>"
    assert body_of(table).count("![Holm]") == 1
    assert data_of(table)[1:] == [["Holm", "Holm", "A"], ["Holm", "Holm", "B"]]


def test_ruby_readings_follow_their_line():
    text = (
        "<ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>の<ruby><rb>船</rb><rt>ふね</rt></ruby>"
    )
    assert body_of(f"<p>{text}です<p>次") == "港の船です (みなと, ふね)\n\n次"
    assert rows_of(f"<table><td>{text}<td>7<tr><td>a<td>b</table>")[0] == [
        "港の船 (みなと, ふね)",
        "7",
    ]


LINKS = "".join(f"<li><a href=/{n}>Entry {n}</a>" for n in range(60))
STORY = "<p>Eleven cubs were counted in the valley this spring, which is more"
STORY += " than in any other year since the count began."


@pytest.mark.parametrize(
    ("source", "is_menu"),
    [
        (f"<ul>{LINKS}</ul><h1>Bears</h1>", True),
        (f"<div><ul>{LINKS}</ul></div>{STORY}", True),
        (f"<h4>Shop</h4><ul>{LINKS}</ul>" * 4 + f"<h1>Bears</h1>{STORY}", True),
        (f"<h1>The park</h1><div id=mainNav><ul>{LINKS}</ul></div>{STORY}", True),
        (f"<h1>All entries</h1><ul class=naval>{LINKS}</ul>{STORY}", False),
        (f"<ul class=menu>{LINKS}</ul>", False),
        (f"<div class=has-menu><ul>{LINKS}</ul><h1>Bears</h1>{STORY * 9}</div>", True),
    ],
    ids=[
        "before a heading",
        "before text",
        "headed",
        "named",
        "an index",
        "the whole page",
        "wrapped",
    ],
)
def test_a_long_menu_goes_to_the_end(source, is_menu):
    page = to_markdown(source, "https://a.example/")
    assert ("Entry 59" in page["menus"], "Entry 59" in page["body"]) == (is_menu, not is_menu)
    assert "cubs" not in page["menus"]


def test_a_declared_shadow_tree_is_read():
    assert body_of("<x-a><template shadowrootmode=open><p>Tern</p></template></x-a>") == "Tern"


@needs_data("web")
@pytest.mark.slow
def test_saved_pages_keep_what_was_marked_as_their_content():
    folder, missing = TEST_DATA / "web" / "ordinary", []
    for name, truth in json.loads((folder / "truth.json").read_text(encoding="utf-8")).items():
        source = html_to_unicode("", gzip.decompress((folder / name).read_bytes()))[1]
        page = convert(source, truth["url"])
        text = re.sub(r"</?u>|\W", "", labels_only(page["body"] + page["menus"]))
        missing += [part for part in truth["must_have"] if re.sub(r"\W", "", part) not in text]
    assert len(missing) <= 2, missing
