"""Published papers and the tables of ICDAR 2013, which belong to others and are not kept here.

They are in TEST_DATA/papers and TEST_DATA/tables.
"""

import pytest

from benchmarks.pdf import our_tables, pdfium_text, score_papers, score_tables, truth_in
from tests.helpers import TEST_DATA, needs_data
from tools import read_file
from tools.text.outline import section_of

pytestmark = [pytest.mark.slow, needs_data("papers"), needs_data("tables")]


def test_papers_keep_their_sentences_and_rows():
    truth = truth_in(TEST_DATA / "papers", "all")
    ours, plain = score_papers(read_file, truth), score_papers(pdfium_text, truth)
    assert ours.sentences >= plain.sentences
    assert ours.poor_papers <= plain.poor_papers
    assert ours.rows > 0.8


def test_the_tables_of_the_competition():
    assert score_tables(our_tables, truth_in(TEST_DATA / "tables", "all")).f1 > 0.86


def test_a_chapter_of_a_book_is_a_section():
    text = read_file(TEST_DATA / "papers" / "book_with_bookmarks.pdf", pages="30-42")
    chapter = section_of(text, "Lists and data frames")
    assert "## Page 35 (printed 29)" in text
    assert "Managing the search path" in chapter
    assert "The read.table() function" not in chapter
