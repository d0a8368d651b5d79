"""The rules for the small tier. The model is scripted, so this tests the rules and not a model."""

import pytest

from agent import AgentConfig, GaiaAgent
from tests.helpers import Scripted, code, final
from tests.internet import html

QUESTION = "In which year was the Quillon kiln built?"
LOOK = code("print(look_up('Quillon kiln'))")


@pytest.fixture
def answer(internet):
    hit = {"url": "https://kilns.example/", "title": "Kilns"}
    internet.serve(f"{internet.url}/search", {"results": [hit]})
    internet.serve(hit["url"], html("<p>The Quillon kiln was built in 1843.</p>"))

    def ask(*replies, question=QUESTION, tier="small", **settings):
        config = AgentConfig(tier=tier, searxng_url=internet.url, format_pass="never", **settings)
        return GaiaAgent(config, model=Scripted(*replies)).answer(question)

    return ask


def test_a_model_that_insists_on_a_guess_is_shown_a_search(answer, internet):
    got = answer(final("1900"), final("1900"), final("1843"))
    assert (got.final, got.flags) == ("1843", ["sent_back"])
    assert "built in 1843" in got.steps[1].observation
    assert internet.requests[0].query["q"] == "year quillon kiln built"


def test_a_guess_stands_with_a_flag_once_the_search_has_been_tried(answer):
    got = answer(final("1900"))
    assert (got.final, len(got.steps), "unsupported" in got.flags) == ("1900", 3, True)


@pytest.mark.parametrize("words", ["UNKNOWN", "Not available", "I could not find it."])
def test_a_model_that_gives_up_is_shown_one_search(answer, words):
    got = answer(final(repr(words)), final("1843"))
    assert (got.final, got.flags) == ("1843", [])
    assert "built in 1843" in got.steps[0].observation
    got = answer(final(repr(words)))
    assert (got.final, len(got.steps)) == ("UNKNOWN", 2)


@pytest.mark.parametrize(
    "own",
    [
        "import requests\nprint(requests.get(url).text)",
        "from urllib.request import urlopen\ntry:\n  urlopen(url)\nexcept OSError:\n  print('No')",
        "import pandas as pd\nprint(pd.read_html('https://kilns.example/'))",
    ],
)
def test_code_that_makes_its_own_request_is_replaced_by_a_search(answer, own):
    got = answer(code(own), code(own), final("1843"))
    assert "built in 1843" in got.steps[0].observation
    assert "Only look_up" in got.steps[1].error
    assert (got.final, got.flags, got.tool_use.calls) == ("1843", [], 1)


@pytest.mark.parametrize("use", ["{}['year']", "{}.year", "int({})", "float({})"])
def test_a_page_that_is_used_as_data_is_shown_without_the_error(answer, use):
    misuse = code(use.format("look_up('kiln')"))
    got = answer(misuse, final("1843"))
    assert (got.final, got.flags, got.steps[0].error) == ("1843", [], None)
    assert "built in 1843" in got.steps[0].observation
    assert answer(misuse, final("1843"), tier="full").steps[0].error
    assert answer(code("look_up('kiln'); 1 / 0"), final("1843")).steps[0].error


def test_a_variable_named_requests_is_not_a_request(answer):
    got = answer(
        code("requests = [4, 4, 5]\nfinal_answer(requests.count(4))"), question="How many?"
    )
    assert (got.final, len(got.steps)) == ("2", 1)


def test_a_guess_at_the_step_limit_is_flagged(answer):
    got = answer(final("1900"), max_steps=1)
    assert (got.final, got.stopped_by, "unsupported" in got.flags) == ("1900", "max_steps", True)


@pytest.mark.parametrize(
    ("question", "failing", "typed", "is_accepted"),
    [
        ("Did the year 1900 have a 29 February?", "datetime.date(1900, 2, 29)", "No", True),
        ("Did the year 1900 have a 29 February?", "datetime.day(1900, 2, 29)", "No", False),
        ("In which town is the Quillon kiln?", "int('Orvane')", "Orvane", False),
    ],
)
def test_an_error_is_evidence_only_for_a_verdict(answer, question, failing, typed, is_accepted):
    got = answer(code(f"import datetime\n{failing}"), final(repr(typed)), question=question)
    assert (got.final, "sent_back" not in got.flags) == (typed, is_accepted)


def test_a_strong_model_may_insist_and_repeat(answer, internet):
    got = answer(final("1900"), tier="full")
    assert (got.final, got.flags, internet.requests) == ("1900", ["sent_back"], [])
    again = code("print('Next')")
    steps = answer(again, again, final("1 + 1"), tier="full").steps
    assert [step.observation for step in steps[:2]] == ["Next", "Next"]


@pytest.mark.parametrize(
    "hasty", ["final_answer(look_up('kiln'))", "print(look_up('kiln'))\nfinal_answer('1843')"]
)
def test_a_result_is_read_before_it_is_used(answer, hasty):
    got = answer(code(hasty), code(hasty), final("1843"))
    assert "built in 1843" in got.steps[0].observation
    assert "not run again" in got.steps[1].error
    assert (got.final, got.flags) == ("1843", [])


def test_a_value_that_code_took_from_a_result_is_accepted_at_once(answer):
    got = answer(code("import re\nfinal_answer(re.search(r'in (\\d+)', look_up('kiln'))[1])"))
    assert (got.final, len(got.steps), got.flags) == ("1843", 1, [])


@pytest.mark.parametrize(
    ("first", "second"),
    [(LOOK, code('# Once more\nprint( look_up("Quillon kiln") )')), (code("x ="), code("x ="))],
)
def test_a_repeated_step_is_not_run_again(answer, first, second):
    got = answer(first, second, final("1 + 1"))
    assert "not run again" in got.steps[1].error
    assert got.tool_use.calls == (first == LOOK)


def test_a_model_that_keeps_repeating_is_asked_for_its_answer(answer):
    got = answer(LOOK, LOOK, LOOK, LOOK, final("1843"))
    assert (got.final, got.stopped_by, len(got.steps)) == ("1843", "max_steps", 5)
    assert len(answer(LOOK).steps) == 5


def test_the_question_is_asked_again_at_the_step_limit():
    model = Scripted(code("print(1)"), final("1 + 1"))
    GaiaAgent(AgentConfig(tier="small", max_steps=1), model=model).answer(QUESTION)
    assert model.calls[1][-1].rstrip().endswith(f"Question: {QUESTION}")


def test_repeats_count_only_in_a_row(answer):
    got = answer(LOOK, LOOK, LOOK, code("print(1)"), LOOK, LOOK, final("1843"))
    assert (got.final, got.stopped_by) == ("1843", "final_answer")


@pytest.mark.parametrize("change", ["items = [1]", "items.append(1)", "items[:] = [1]"])
def test_code_is_run_again_when_what_it_needs_has_changed(answer, change):
    show = code("print(items)")
    steps = answer(code("items = []"), show, code(change), show, final("1 + 1")).steps
    assert (steps[1].observation, steps[3].observation) == ("[]", "[1]")


def test_the_prompt_offers_only_tools_that_the_agent_has():
    agent = GaiaAgent(AgentConfig(tier="small"), model=Scripted(""))
    assert agent.max_steps == 15
    assert all(name in agent.system_prompt for name in ("look_up", "wikipedia_page", "youtube"))
    del agent.tools["look_up"]
    assert "look_up" not in agent.system_prompt


@pytest.mark.parametrize(
    ("question", "call"),
    [
        (
            "How big was Hask, according to Wikipedia in 2018?",
            'date="2018", search="big hask 2018"',
        ),
        ("On 1 March 2019, how big was Hask on Wikipedia?", 'date="1 March 2019"'),
        ("How big was Hask on Wikipedia as of July 4th, 2021?", 'date="July 4th, 2021"'),
        ("Who speaks in https://youtu.be/abcdefghijk?", 'youtube("https://youtu.be/abcdefghijk")'),
        ("Who wrote https://a.example/b?", 'look_up("https://a.example/b wrote")'),
    ],
)
def test_a_question_that_names_its_source_comes_with_the_call_for_it(question, call):
    model = Scripted(final("1 + 1"))
    GaiaAgent(AgentConfig(tier="small"), model=model).answer(question)
    assert call in model.calls[0][1]


def test_a_reply_that_copies_the_heading_of_the_output_still_counts():
    def copying(texts):
        return f"\n{texts[-1].splitlines()[0]}\nIt is 7.\n{final('3 + 4')}"

    model = Scripted(code("print(7)"), copying)
    assert GaiaAgent(AgentConfig(tier="small"), model=model)("What is 3 plus 4?") == "7"
