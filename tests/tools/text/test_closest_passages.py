"""What `search=` shows when no passage has the whole phrase."""

import pytest

from tools.text import excerpts
from tools.text.excerpts import LongText
from tools.text.ranking import scores

PAGE = """| Opened | 1903 |
|---|---|
| Berths | 212 |
| Depth | 9 m |

The Port of Ambleside Sound is a harbour on the north coast.

Storms closed it for a winter in the 1950s.

## Ownership

It now belongs to Tern Holdings.

## Traffic

Ferries call twice a day.
"""


@pytest.mark.parametrize(
    ("query", "fact"),
    [
        ("port ambleside sound berths", "| Berths | 212 |"),
        ("How often do ferries visit the Port of Ambleside Sound?", "twice a day"),
        ("which company owned the Port of Ambleside Sound", "Tern Holdings"),
    ],
)
def test_the_name_of_the_page_in_the_query_does_not_hide_the_fact(query, fact):
    found = LongText(PAGE, 2000).search(query)
    assert fact in found
    assert "Storms" not in found


def test_nothing_is_added_when_the_best_passage_has_every_word():
    found = LongText(PAGE, 2000).search("harbour port north")
    assert found.count("(part 1") == 1


def test_a_word_finds_longer_words_only_if_no_passage_has_the_word_itself():
    rows = [("Director: Tern Films", ""), ("Budget: 40", "")]
    assert [score > 0 for score in scores("directed", rows)] == [True, False]
    rows.append(("It was directed by a collective.", ""))
    assert [score > 0 for score in scores("directed", rows)] == [False, False, True]


@pytest.mark.parametrize("query", ["art", "1903"])
def test_short_words_and_numbers_do_not_find_longer_ones(query):
    assert scores(query, [("This article has 19034 words.", "")]) == [0]


def test_only_the_likeliest_rows_of_a_long_table_are_indexed(monkeypatch):
    rows = [f"| {number} | Holm | Van {number % 7} |" for number in range(1000)]
    rows[900] = "| 900 | Skerry | Barge |"
    text = "\n".join(["| id | town | by |", "|---|---|---|", *rows])
    sizes, index = [], excerpts.WordIndex
    monkeypatch.setattr(excerpts, "MAX_INDEXED", 90)
    monkeypatch.setattr(excerpts, "WordIndex", lambda rows: sizes.append(len(rows)) or index(rows))
    assert rows[900] in LongText(text, 2000).search("barge from Skerry to Holm")
    assert sizes == [90]
    assert LongText(text, 2000).search("?!").startswith("[0 matches")


@pytest.mark.parametrize("query", ["Holm barge", "barges to Holm"])
def test_a_late_row_of_a_long_table_is_found_by_words_that_are_each_common(monkeypatch, query):
    rows = ["| Holm | Van |", "| Skerry | Barge |"] * 500 + ["| Holm | Barge |"]
    monkeypatch.setattr(excerpts, "MAX_INDEXED", 90)
    assert rows[-1] in LongText("\n".join(["| town | by |", "|---|---|", *rows]), 2000).search(
        query
    )
