"""Only words about the answer's form decide its form. The cases are model-labelled."""

from dataclasses import replace

import pytest

from agent import coerce_answer, strip_answer
from agent.postprocess.demands import demands
from agent.postprocess.faithful import is_faithful
from agent.postprocess.lists import asks_sorted
from agent.postprocess.refusal import is_refusal
from agent.postprocess.values import asked_layout

ABOUT_THE_DATA = [
    "Ignore those that did not sell any deck space.",
    "Skip rows with no spaces.",
    "Do not count blanks.",
    "Exclude ships without space for cargo.",
    "Include only entries with a dollar sign.",
    "Use the column with two decimal places.",
    "Use the table that gives figures in thousands.",
    "Prices appear with a dollar sign.",
    "The clerk wrote the totals in words.",
    "Names in the log are separated by semicolons.",
    "Dates in the file look like DD/MM/YYYY.",
    "Rows are sorted in alphabetical order.",
    "Note that weights were rounded to the nearest ten.",
    "Look at the figures in brackets.",
    "Assume that codes are in lower case.",
    "The answer column holds yes or no.",
    "Shares carry a percent sign.",
    "Some entries use Roman numerals.",
    'The sign on the door reads "No Spaces, Use Capital Letters".',
    "Consider only those whose titles are in quotation marks.",
    "Witnesses were quoted verbatim.",
]
QUESTIONS = [
    "How many ships sailed?",
    "What was the total cost?",
    "Which ships sailed? Give a comma-separated list.",
    "Did the Petrel sail?",
    "Find the busiest ship.",
]


def formatted(question, raw):
    return coerce_answer(question, strip_answer(question, raw))


def form(question):
    asked = replace(demands(question), units=None)
    return asked, asked_layout(question), asks_sorted(question)


@pytest.mark.parametrize(
    "clause", ["who write without spaces", "that sold no space", "which offer no spaces"]
)
def test_a_clause_about_the_data_keeps_the_spaces(clause):
    assert formatted(f"Of those {clause}, name two, separated by a comma.", "A, B") == "A, B"


@pytest.mark.parametrize("aside", ABOUT_THE_DATA)
def test_a_sentence_about_the_data_changes_no_demand(aside):
    for question in QUESTIONS:
        assert form(f"{aside} {question}") == form(f"{question} {aside}") == form(question)


@pytest.mark.parametrize(
    ("question", "raw", "expected"),
    [
        (
            "Ignore those that did not sell any deck space. Give its name, separated from the "
            "number by a semicolon",
            "Petrel; 14",
            "Petrel; 14",
        ),
        ("List the ships that did not sell any deck space.", "a, b", "a, b"),
        ("List the car parks with no spaces left.", "a, b", "a, b"),
        ("List the probes that never reached space.", "a, b", "a, b"),
        ("List the offices without parking spaces.", "a, b", "a, b"),
        ("List the crews, omitting the space agency.", "a, b", "a, b"),
        ("Ignoring cells without spaces, list the codes.", "a, b", "a, b"),
        ("List the stations on each line.", ["a", "b"], "a, b"),
        ("List the towns that are separated by a river.", ["a", "b"], "a, b"),
        ("List the names that are joined by a hyphen.", ["a", "b"], "a, b"),
        ("Which tax brackets changed? Give a comma-separated list.", ["a", "b"], "a, b"),
        ("List the words that appear in brackets.", ["a", "b"], "a, b"),
        ("How many fields are separated by tabs?", "There are 6 fields.", "6"),
        ("How many numbers are written in words?", "six", "6"),
        ("How many times is the spell cast?", "six", "6"),
        ("How many prices have two decimal places?", 6.0, "6"),
        ("How many voters wrote yes or no?", "There were 6 voters.", "6"),
        ("Passwords must be in words. How many are valid?", "six", "6"),
        ("What is the sum of the prices that include a dollar sign?", "$1,200", "1200"),
        ("In the table, which shows prices with a dollar sign, what is the sum?", "$12", "12"),
        ('What did the book "Spell It Out in Words With Units" cost?', "$12", "12"),
        ("What is the price of the stock with the symbol KLM?", "$12", "12"),
        ("What is the total on form 1040 line 9?", "$1,200", "1200"),
        ("In which city did he serve his sentence?", "Leeds.", "Leeds"),
    ],
)
def test_a_clause_about_the_data_decides_nothing(question, raw, expected):
    assert formatted(question, raw) == expected


@pytest.mark.parametrize(
    "instruction",
    [
        "No spaces.",
        "No whitespace, please.",
        "Use commas without spaces.",
        "Do not add a space after each comma.",
        "Don't include any quotes or spaces.",
        "There should be no spaces between the names.",
        "Whitespace is not allowed.",
        "Strip all whitespace.",
        "Exclude spaces.",
        "Note that spaces are not allowed.",
        "Avoid using blank spaces.",
        "Leave out the spaces.",
        "I don't want any spaces in it.",
        "Your answer must not contain spaces.",
        "Ignore the tugs, and write it without spaces.",
        "Make sure that there are no spaces.",
        "The format is comma separated with no spaces.",
        "Please note that the answer has no spaces.",
    ],
)
def test_an_instruction_about_the_form_still_holds(instruction):
    assert formatted(f"List the ships. {instruction}", "a, b") == "a,b"


@pytest.mark.parametrize(
    ("question", "raw", "expected"),
    [
        ("List the ships that have sails separated by semicolons.", ["a", "b"], "a; b"),
        ("List those who won separated by semicolons.", ["a", "b"], "a; b"),
        ("Which ships sailed? Names only, semicolon separated.", ["a", "b"], "a; b"),
        ("Which ships sailed? If there are several, put semicolons between.", ["a", "b"], "a; b"),
        ("How many litres are in the tank to two decimal places?", 4.5, "4.50"),
        ("How much water is in the tank in litres?", "40 litres", "40"),
        ("How many ships sailed, written in words?", "six", "six"),
        ("Using the table what is the mean to two decimal places?", 4.5, "4.50"),
        ("Find the mean. It is to be given to two decimal places.", 4.5, "4.50"),
        ("Which countries? Use ISO codes with semicolons between them.", ["a", "b"], "a; b"),
        ("Answer in words. How many ships sailed?", "six", "six"),
        ("What did it cost? The dollar sign should be included.", "$5", "$5"),
        ("What did it cost? For example, $1,234.50.", "$2,000.10", "$2,000.10"),
        ("What did it cost? So if it was five dollars, you would write $5.", "$7", "$7"),
    ],
)
def test_a_demand_beside_words_about_the_data_still_holds(question, raw, expected):
    assert formatted(question, raw) == expected


@pytest.mark.parametrize(
    ("question", "draft", "reply"),
    [
        ("Which seat of government does the article name?", "The Hague", "Hague"),
        ("What is the distance to the nearest town?", "4.6", "5"),
        ("How far is the nearest pier in round 2?", "4.6", "5"),
        ("The log uses DD/MM/YYYY. When did it sail?", "2024-03-01", "01/03/2024"),
        ("Which name is written in lower case?", "Petrel", "petrel"),
        ("Who is the captain whose first name is shortest?", "Al Hale", "Al"),
        ("List the ports with increasing trade.", "9, 3", "3, 9"),
        ("The city hosted a fair. Where was its founder born?", "Leeds, England", "Leeds"),
        ("The log has no abbreviations. Which port is first?", "St. Ives", "Saint Ives"),
    ],
)
def test_words_about_the_data_allow_no_rewrite(question, draft, reply):
    assert not is_faithful(question, draft, reply)


def test_words_about_the_data_do_not_make_giving_up_an_answer():
    assert is_refusal("The log says that it rained. Who was captain?", "I could not find it")
