import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent import final_format_pass
from agent.postprocess.faithful import could_change, is_faithful
from tests.helpers import Scripted

ACCEPTED = [
    ("What is the mass? Round to 3 significant figures.", "0.012349", "0.0123"),
    ("Which word is carved? Answer in lowercase.", "HOPE", "hope"),
    ("What is the capital of France?", "The capital of France is Paris.", "Paris"),
    ("Who painted it?", "It was painted by Marit Solheim in 1902", "Marit Solheim"),
    ("Who painted it?", "Marit Solheim painted the ceiling", "Marit Solheim"),
    ("Who painted it? Surname only.", "Marit Solheim", "Solheim"),
    ("Who painted it? Give the last name.", "It was painted by Vincent van Gogh", "van Gogh"),
    ("What is the painter's first name?", "Dr. Marit Solheim", "Marit"),
    ("In which city is it?", "Tampere, Finland", "Tampere"),
    ("In which country is it?", "Tampere, Finland", "Finland"),
    ("Where is the key kept?", "the boathouse", "boathouse"),
    ("Where is the key kept? Answer with one word.", "in the boathouse", "boathouse"),
    ("Which gas is it?", "argon (a noble gas)", "argon"),
    ("How many lambs survived?", "Of the 52 lambs born, 47 survived the spring.", "47"),
    ("How many geese are there?", "twenty-one", "21"),
    ("How many geese are there?", "two hundred and five", "205"),
    ("How many people watched?", "2.5 million", "2500000"),
    ("How far is it?", "42 km", "42"),
    ("What is the depth, to one decimal place?", "12.46", "12.5"),
    ("What is the depth, rounded to the nearest metre?", "12.5", "13"),
    ("What is the fare? Give two decimal places.", "4.5", "4.50"),
    ("How many sacks? Answer in thousands.", "120000", "120"),
    ("How many thousand hours? Round to the nearest whole number.", "17054", "17"),
    ("When was it? Use DD/MM/YYYY.", "2025-12-04", "04/12/2025"),
    ("When was it? Use MM/DD/YY.", "4 December 2025", "12/04/25"),
    ("When was it? Format it like March 3, 2020.", "2025-12-04", "December 4, 2025"),
    ("In what year was it?", "4 December 2025", "2025"),
    ("Which city? Give it without abbreviations.", "St. Petersburg", "Saint Petersburg"),
    ("Which city? Give its name in full.", "NYC", "New York City"),
    ("List the grains in alphabetical order.", "rye, barley, oats", "barley, oats, rye"),
    ("List the pages in descending order.", "9, 100, 20", "100, 20, 9"),
    ("List the grains.", "The grains are rye, barley and oats", "rye, barley, oats"),
    ("Give a comma-separated list.", "rye, barley, and oats", "rye, barley, oats"),
    ("List their last names.", "Ada Moss, Ben Cole", "Moss, Cole"),
    ("Which grains were sown?", "The farm sowed rye and oats that year", "rye, oats"),
    ("Is the museum open on Mondays?", "The museum is open on Mondays.", "Yes"),
    ("Is the museum open on Mondays?", "The museum is not open on Mondays.", "No"),
    ("How many sisters? Spell the number out in words.", "3", "three"),
]
DROPPED = [
    ("The table is in thousands. What is the actual number?", "48000", "48"),
    ("What is the mean? Do not round to the nearest integer.", "4.6", "5"),
    ("The index is in alphabetical order. List the stops as visited.", "Wick, Ayr", "Ayr, Wick"),
    ("What is the last line of the poem?", "I cannot find my way home", "UNKNOWN"),
    ("What is the capital of Australia?", "Sydney", "Canberra"),
    ("What is the capital of France?", "Paris", "Sure! The answer you want is Paris"),
    ("What is the capital of France?", "Paris", ""),
    ("What is the capital of France?", "Paris", "UNKNOWN"),
    ("Who painted it?", "Marit Solheim", "Marit"),
    ("Who painted it?", "Solheim", "Marit Solheim"),
    ("Who painted it? Give the full name only.", "Marit Solheim", "Solheim"),
    ("Who painted it? Surname only.", "Marit Solheim", "Marit"),
    ("Who painted it? Give the first and last name.", "Marit Solheim", "Solheim"),
    ("Who painted it?", "It was painted by Marit Solheim in 1902", "Marit"),
    ("Which city is it?", "The Hague", "Hague"),
    ("Which city is it? Give only the city name.", "Kansas City", "Kansas"),
    ("Which city is it? Answer with just the name.", "New York", "York"),
    ("Which city is it?", "Washington, D.C.", "Washington"),
    ("Which language is it?", "C++", "C"),
    ("Which film is it?", "No Country for Old Men", "Old Men"),
    ("Which film is it?", "12 Monkeys", "12"),
    ("Which pier is it?", "Pier 39", "39"),
    ("Which drink is listed?", "freshly squeezed lemon juice", "lemon juice"),
    ("What was the verdict?", "He was found not guilty", "guilty"),
    ("What does the program print?", "the total is 42", "42"),
    ("Copy out the sentence.", "The gull was gliding to my chair.", "gliding to my chair"),
    ("How many are there?", "41", "42"),
    ("How many are there?", "There were 1,234 in 2019 and 5 later", "234"),
    ("What was the change?", "It was -5 in 2019", "5"),
    ("How many people watched?", "2.5 million", "2.5"),
    ("How many days does it take?", "10-14", "10"),
    ("What is the code?", "007", "7"),
    ("What is the depth?", "12.46", "12.5"),
    ("What is the depth?", "12.50", "12.5"),
    ("What is the depth, to one decimal place?", "12.46", "12.4"),
    ("What is the depth, to one decimal place?", "12.46", "12"),
    ("What is the fare? Give two decimal places.", "4.50", "4.5"),
    ("How many sacks? Answer in thousands.", "120", "0.12"),
    ("How many sacks? Answer in thousands.", "120", "120000"),
    ("What did it cost? Include the currency symbol.", "£85", "85"),
    ("How far is it? Include the unit.", "42 km", "42"),
    ("When was it? Use DD/MM/YYYY.", "2025-12-04", "12/04/2025"),
    ("When was it? Use DD/MM/YYYY.", "04/12/2025", "12/04/2025"),
    ("When was it?", "2025-12-04", "December 4, 2025"),
    ("When was it?", "4 December 2025", "2025"),
    ("Which city is it?", "NYC", "New York City"),
    ("Which city? Give it without abbreviations.", "St. Petersburg", "Saint Louis"),
    ("List the grains.", "rye, barley, oats", "barley, oats, rye"),
    ("List the grains.", "rye, barley, oats", "rye, barley"),
    ("List the grains.", "rye, barley", "rye, barley, oats"),
    ("List the winners.", "Ng, Abara, Ng", "Ng, Abara"),
    ("List the grains in alphabetical order.", "barley, oats, rye", "oats, barley, rye"),
    ("List the towns from north to south.", "Wick, Ayr", "Ayr, Wick"),
    ("List the pages in ascending order of length.", "20, 9", "9, 20"),
    ("Which years had floods?", "1947, 1953", "1947"),
    ("Is the museum open on Mondays?", "No", "Yes"),
    ("Is the museum open on Mondays?", "The museum is not open on Mondays.", "Yes"),
    ("Is the museum open on Mondays?", "The timetable lists 3 trains", "Yes"),
]


@pytest.mark.parametrize(("question", "draft", "reply"), ACCEPTED)
def test_a_reply_that_follows_from_the_draft_is_used(question, draft, reply):
    assert final_format_pass(question, draft, model=Scripted(reply)) == reply
    assert could_change(question, draft)


@pytest.mark.parametrize(("question", "draft", "reply"), DROPPED)
def test_any_other_reply_is_dropped(question, draft, reply):
    assert final_format_pass(question, draft, model=Scripted(reply)) == draft


@pytest.mark.parametrize(
    ("question", "draft"),
    [
        ("How many are there?", "42"),
        ("What is the depth, to one decimal place?", "12.5"),
        ("How many sacks? Answer in thousands.", "120"),
        ("Is it open?", "Yes"),
        ("Which city is it?", "Tampere"),
        ("Who painted it?", "Marit Solheim"),
        ("List the grains in alphabetical order.", "barley, oats, rye"),
        ("When was it? Use DD/MM/YYYY.", "04/12/2025"),
        ("What does the program print?", "checksum is ok"),
    ],
)
def test_a_finished_draft_needs_no_call(question, draft):
    assert not could_change(question, draft)


def test_the_call_is_short_and_sees_the_question_and_the_draft():
    model = Scripted('<think>Hm.</think>\nAnswer: "Orle\u0301ans"')
    assert final_format_pass("Which town?", "The town is Orléans", model=model) == "Orléans"
    assert model.options == [{"max_tokens": 4096, "temperature": 0}]
    assert "Which town?" in model.calls[0][-1]
    assert "The town is Orléans" in model.calls[0][-1]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("", ""),
        ("UNKNOWN", "UNKNOWN"),
        ("Unknown.", "UNKNOWN"),
        ("I don't know", "UNKNOWN"),
        ("I could not open the mp3 file", "UNKNOWN"),
        ("Sorry, I was unable to find that.", "UNKNOWN"),
        ("Unable to determine after 12 steps", "UNKNOWN"),
        ("Cannot be determined", "UNKNOWN"),
        ("No information about the vase was available", "UNKNOWN"),
    ],
)
def test_defeat_needs_no_call(draft, expected):
    model = Scripted("42")
    assert final_format_pass("How many?", draft, model=model) == expected
    assert model.calls == []


@pytest.mark.parametrize(
    ("question", "draft"),
    [
        ("Which song is it?", "I Don't Know Why"),
        ("Which album is it?", "Unknown Pleasures"),
        ("Is the status open, closed or unknown?", "unknown"),
        ("What does she say next?", "I don't know"),
        ("How many?", "I could not find a count, but it is probably 12"),
    ],
)
def test_an_answer_that_only_sounds_like_defeat_is_kept(question, draft):
    assert final_format_pass(question, draft, model=Scripted(draft)) == draft


def test_a_failure_returns_the_draft_and_logs_why(caplog):
    with caplog.at_level(logging.WARNING):
        assert (
            final_format_pass("Who?", "It was Ada", model=Scripted(OSError("down"))) == "It was Ada"
        )
        assert final_format_pass("Who?", "It was Ada", "not-a-hub-id") == "It was Ada"
    assert "down" in caplog.text
    assert "not a Hub id" in caplog.text


def test_which_model_is_asked(provider, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_BASE_URL", provider.url)
    monkeypatch.setenv("GAIA_AGENT_MODEL", "configured")
    provider.script("Ada")
    assert final_format_pass("Who?", "It was Ada") == "Ada"
    assert final_format_pass("Who?", "It was Ada", "named") == "Ada"
    assert final_format_pass("Who?", "It was Ada", "named", model=Scripted("Ada")) == "Ada"
    assert [request["model"] for request in provider.requests] == ["configured", "named"]


QUESTIONS, DRAFTS, REPLIES = (
    st.sampled_from(column) for column in zip(*ACCEPTED, *DROPPED, strict=True)
)


@given(QUESTIONS | st.text(), DRAFTS | st.text(min_size=1), REPLIES | st.text())
def test_the_checks_never_raise_and_an_unchanged_draft_passes(question, draft, reply):
    assert could_change(question, draft) in (True, False)
    assert is_faithful(question, draft, reply) in (True, False)
    assert is_faithful(question, draft, draft)
