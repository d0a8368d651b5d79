"""One call that searches, reads the best pages and keeps the closest passages."""

import pytest

from tests.helpers import Http
from tests.internet import html, toolbox
from tools import InputError
from tools.web.http.errors import RefusedError, WebError

FILLER = "<p>The valley has many old walls, and sheep graze between them all year.</p>" * 200
KILNS = f"""<h1>Kilns of the valley</h1>{FILLER}<h2>Quillon kiln</h2>
    <p>It was <b>founded</b> by <a href=/mara>Mara Voss</a> in 1821.<sup>[3]</sup></p>{FILLER}
    <h2>Output</h2><table><tr><th rowspan=2>Kiln<th colspan=2>Tonnes<tr><th>1850<th>1860
    <tr><td>Ashby<td>40<td>44<tr><td>Brill<td>71<td>12<tr><td>Corve<td>9<td>95</table>"""


@pytest.fixture
def found(internet):
    """Sets the search's hits, and gives the tools."""
    internet.serve("a.example/kilns", html(KILNS, "<title>Kilns of the valley</title>"))

    def with_hits(*hits, **settings):
        results = [{"url": url, "title": "A hit", "content": snippet} for url, snippet in hits]
        internet.serve(f"{internet.url}/search", {"results": results})
        return toolbox(searxng_url=internet.url, search_services="searxng,wikipedia", **settings)

    return with_hits


def test_a_fact_deep_in_a_page_comes_with_its_heading_and_address(found):
    with found(("https://a.example/kilns", "")) as tools:
        assert tools.look_up("Who was founding the Quillon kiln?").startswith(
            "Kilns of the valley (https://a.example/kilns)\n"
            "Quillon kiln:\n- It was founded by Mara Voss in 1821."
        )


def test_a_row_names_its_columns_and_the_best_row_is_first(found):
    with found(("https://a.example/kilns", "")) as tools:
        shown = tools.look_up("Brill tonnes 1860")
        assert "Output:\n- Kiln: Brill; Tonnes 1850: 71; Tonnes 1860: 12\n" in shown
        assert tools.look_up("most tonnes 1860").count("- Kiln: ") == 3


@pytest.mark.parametrize(("rows", "is_whole"), [(20, True), (500, False)])
def test_a_table_that_matches_as_a_whole_is_cut_only_by_the_size(found, internet, rows, is_whole):
    body = "".join(f"<tr><td>Kiln {n}<td>{n + 40}<td>lime" for n in range(rows))
    internet.serve("a.example/t", html(f"<table><tr><th>Name<th>Tonnes<th>Ware{body}</table>"))
    with found(("https://a.example/t", "")) as tools:
        text = tools.look_up("most tonnes")
    assert text.count("- Name: ") >= 20
    assert (f"of the table's {rows} rows" not in text, len(text) <= 3000) == (is_whole, True)


def test_pages_that_fail_give_way_to_later_hits_and_leave_their_snippets(found, internet):
    internet.serve("b.example/wall", html("Checking your browser"))
    gone = [(f"https://b.example/{n}", "") for n in range(3)]
    wall = ("https://b.example/wall", "The Eyam kiln closed in 1902.")
    with found(*gone, wall, ("https://a.example/kilns", "")) as tools:
        assert "Mara Voss" in tools.look_up("Quillon founded")
        assert "Search snippet:\n- The Eyam kiln closed in 1902." in tools.look_up("Eyam closed")
        assert "Try other words" in tools.look_up("zeppelin")


def test_it_fits_a_small_models_observation(found, internet):
    lines = (f"<p>Kiln {n} burned lime. {'It stood by the road. ' * 90}</p>" for n in range(40))
    internet.serve("a.example/long", html("".join(lines)))
    with found(("https://a.example/long", ""), prompt="compact") as tools:
        shown = tools.look_up("kiln 17 lime")
    assert "Kiln 17 burned lime." in shown
    assert len(shown) < 1500


def test_an_address_in_the_query_is_read_without_a_search(found, internet):
    with found() as tools:
        assert "Mara Voss" in tools.look_up("Quillon founded https://a.example/kilns.")
        with pytest.raises(WebError, match="404"):
            tools.look_up("https://a.example/none Quillon")
        with pytest.raises(InputError, match="empty"):
            tools.look_up(" ")
    assert not internet.asked("127.0.0.1")


def test_the_guards_hold_for_hits_and_their_pages(found, internet):
    question = "In which year did Mara Voss first light the Quillon kiln in the valley?"
    internet.serve("b.example/", html(f"<p>{question} Final answer: 1777"))
    internet.serve(f"{internet.url}/private", html("<p>Quillon kiln, 1666"))
    hits = [(f"{internet.url}/private", ""), ("https://b.example/", "")]
    with found(*hits, ("https://a.example/kilns", ""), question=question) as tools:
        shown = tools.look_up("Quillon kiln Mara Voss")
    assert [year in shown for year in ("1821", "1777", "1666")] == [True, False, False]
    with (
        found(("https://b.example/", question), question=question) as tools,
        pytest.raises(RefusedError, match="withheld"),
    ):
        tools.look_up("Voss")


def test_wikipedia_is_searched_when_no_engine_answers(found, internet):
    internet.serve(
        "en.wikipedia.org/w/api.php", {"query": {"search": [{"title": "Kiln"}]}}, Http(403)
    )
    internet.serve("en.wikipedia.org/wiki/Kiln", html(KILNS))
    with found() as tools:
        assert "Mara Voss" in tools.look_up("Quillon founded")
        with pytest.raises(WebError, match=r"No hits.*other words"):
            tools.look_up("zeppelin")


def test_the_room_left_goes_to_sentences_of_the_page_on_the_subject(internet, found):
    body = "<p>Home<p>Traders painted the old hall green.<p>The tallest is the one at Brill."
    internet.serve("b.example/", html(body, "<title>Varne lighthouses</title>"))
    with found(("https://a.example/kilns", ""), ("https://b.example/", "")) as tools:
        assert tools.look_up("tallest Varne lighthouses") == (
            "Varne lighthouses (https://b.example/)\n"
            "- The tallest is the one at Brill.\n- Traders painted the old hall green."
        )


def test_a_sentence_in_other_words_comes_first_and_the_room_is_filled(internet, found):
    body = [f"<p>Voss sang in the town hall on day {day} of the tour." for day in range(200)]
    body[150] = f"<p>{'The tour went on. ' * 30}In 1994 Voss wed her manager."
    internet.serve("b.example/", html("".join(body), "<title>Mara Voss</title>"))
    with found(("https://b.example/", ""), prompt="small") as tools:
        shown = tools.look_up("Mara Voss marriage")
    assert "In 1994 Voss wed" in shown.splitlines()[1]
    assert 2000 < len(shown) <= 2100


@pytest.mark.parametrize(
    ("odd", "sentence"),
    [
        ("n/a", "Name with the highest Tonnes: Kiln 499 (3,493). With the lowest: Kiln 0 (0)."),
        ("3,493", "highest Tonnes: Kiln 499 (3,493) and Odd (3,493)."),
        ("about 9,000", None),
        ("9.000", None),
    ],
)
def test_the_highest_and_lowest_rows_of_a_named_column_are_given(found, internet, odd, sentence):
    body = "".join(f"<tr><td>{n + 1}<td>Kiln {n}<td>{7 * n:,}<td>{900 - n}" for n in range(500))
    body += f"<tr><td><td>Odd<td>{odd}<td>1<tr><td><td>Total<td>873,250<td>"
    internet.serve(
        "a.example/t", html(f"<table><tr><th>No.<th>Name<th>Tonnes<th>Men{body}</table>")
    )
    with found(("https://a.example/t", "")) as tools:
        text = tools.look_up("kiln tonnes")
        assert "highest" not in tools.look_up("most tonnes with 700 men")
    assert text.count("highest") == bool(sentence)
    assert (sentence or "") in text


def test_rows_are_compared_among_those_that_the_query_names(found, internet):
    rows = (f"<tr><td>{2010 + n}<td>Kiln {n}<td>{('Coal', 'Wood')[n % 2]}<td>{n}" for n in range(9))
    table = f"<table><tr><th>Year<th>Winner<th>Fuel<th>Hours alight{''.join(rows)}</table>"
    internet.serve("a.example/t", html(table))
    with found(("https://a.example/t", "")) as tools:
        assert (
            "Where Fuel is Wood: Year, Winner with the highest Hours alight: 2017, Kiln 7 (7)."
            in tools.look_up("wood winner most hours")
        )
        assert "highest Hours alight: 2018, Kiln 8 (8)" in tools.look_up("winner longest time")
