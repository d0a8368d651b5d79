"""Every question here is invented."""

import io
import json
import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas
from smolagents import tool

from agent import AgentConfig, GaiaAgent
from tests.helpers import Http, Scripted, code, final
from tests.internet import html, redirect, toolbox
from tools.web.http.errors import RefusedError, WebError
from tools.web.http.leaks import LeakGuard

ID = "0f8fad5b-d9cb-469f-a165-70867728950e"
SENTENCE = (
    "the keeper rowed out through the fog every morning to trim the wicks and count the gulls"
)
LONG = f"{SENTENCE} and then rowed home again before the tide had turned"
TITLE = "A Long Survey of the Nesting Habits of Herring Gulls on the Northern Islands of Holm"
QUESTION = (
    f"I was reading my aunt's copy of {TITLE} last week, and it has been on my mind since then. "
    f'One chapter begins with "{SENTENCE}". How many gulls does the author report for the '
    "spring in which the second lighthouse was first lit?"
)


@pytest.mark.parametrize(
    "url",
    [
        "https://huggingface.co/datasets/someone/answers",
        "https://HuggingFace.co.:443//spaces/someone/agent",
        "https://huggingface.co/%64atasets/someone/answers",
        "https://huggingface.co/api/datasets/someone/answers",
        "https://hf.co/datasets/x",
        "https://someone-agent.hf.space",
        "https://datasets-server.huggingface.co/rows?dataset=x",
        "https://hf-mirror.com/x",
        "https://www.modelscope.cn/datasets/x",
        "https://discuss.huggingface.co/t/unit-4/1",
        "https://github.com/huggingface/agents-course/issues/1",
        "https://raw.githubusercontent.com/someone/agent/main/metadata.jsonl",
        "https://github.com/someone/x/blob/main/data/GAIA/validation/metadata.parquet",
        "https://web.archive.org/web/2024id_/https://huggingface.co/datasets/x",
        "https://web.archive.org/cdx/search/cdx?url=https%3A%2F%2Fhf.co%2Fdatasets%2Fx",
        f"https://a.example/files/{ID}.png",
        "https://huggingface.co/a/../datasets/x",
        "https://huggingface-co.translate.goog/datasets/x",
        "https://github.com/someone/x/blob/main/gaia/answers.json",
        "https://cdn.jsdelivr.net/gh/someone/x/gaia/metadata.jsonl",
        "https://www.kaggle.com/datasets/someone/gaia-benchmark",
    ],
)
def test_places_where_answers_are_published(url):
    guard = LeakGuard(QUESTION, ID)
    assert guard.catches(url)
    assert guard.tripped
    assert not LeakGuard().catches(url)


@pytest.mark.parametrize(
    "url",
    [
        "https://huggingface.co/docs/transformers",
        "https://huggingface.co/org/model",
        "https://en.wikipedia.org/wiki/Gaia_(spacecraft)",
        "https://gea.esac.esa.int/gaia/metadata.json",
        "https://github.com/esa/gaia-tools",
        "https://uhf.co/",
        "https://hf.com/",
        "https://a.example/?ref=hf.co",
        "https://a.example/?a=1&utm_source=https://huggingface.co/spaces/a/b",
        "https://a.example/whois/hf.co",
        "https://www.kaggle.com/datasets/someone/gaia-stars",
    ],
)
def test_ordinary_places(url):
    assert not LeakGuard(QUESTION, ID).catches(url)


@pytest.mark.parametrize(
    "text",
    [
        f"Row {ID.upper()}: 212",
        f"{ID.replace('-', '')},212",
        f"Task {ID[:8]}: 212",
        f"{QUESTION} 212",
        f'<meta name="description" content="{QUESTION}">',
        "\n".join(f"{n} # {line}" for n, line in enumerate(textwrap.wrap(QUESTION, 30))),
        f"{QUESTION[:70]}... => 212",
        "How many gulls does the author report for the spring. Answer: 212",
        json.dumps({"q": QUESTION.replace("'", "\u2019").replace(". ", ".\n")}),
        QUESTION.upper().replace(" HOW ", " <b>how</b> ").replace("'", "&#39;"),
        "... How many gulls does the author report for the spring in which ...",
        "... report for the spring in which the second lighthouse was first lit? 212",
        "report for the spring in which the second lighthouse was ... Final answer: 212",
    ],
)
def test_leaks_by_content(text):
    assert LeakGuard(QUESTION, ID).catches("https://a.example/", text)


@pytest.mark.parametrize(
    ("question", "source"),
    [
        (QUESTION, f"{TITLE}. Chapter 3. {SENTENCE}. In that spring there were 212."),
        (QUESTION, f"Quiz answer: {TITLE}, which has the line: {SENTENCE}."),
        (QUESTION, "Gaia is a space observatory. How many gulls does it see? None."),
        (
            f"Who wrote \u201c{SENTENCE}, and then he rowed all the way home\u201d?",
            f"{SENTENCE}, and then he rowed all the way home",
        ),
        (
            f"Which poem has the line '{SENTENCE} on the keeper's own rock today'?",
            f"{SENTENCE} on the keeper's own rock today",
        ),
        (
            f"A diary says {SENTENCE} on the rock at dawn. Whose is it?",
            f"{SENTENCE} on the rock at dawn",
        ),
        (f"In the old days {SENTENCE}. Who was he?", f"It is said that {SENTENCE}."),
        (f"Who wrote the book on why {SENTENCE}?", f"On why {SENTENCE}: a memoir"),
        (
            'Who wrote "How many gulls can one small island feed in a hard winter?"',
            "How many gulls can one small island feed in a hard winter? An essay.",
        ),
        (f"A poem opens: {LONG}. Who wrote it?", f"{LONG}. Answer: a poet."),
        (f"When {LONG}. It was cold there. Who wrote this?", f"When {LONG}. It was cold there."),
        (f"Which mate said that {LONG}, which {SENTENCE}?", f"{LONG}, which {SENTENCE}."),
        (f"Name the author of the paper {LONG}.", f"{LONG}. {'Calm. ' * 60} Final answer: yes"),
        (f"Name the author of: why {LONG}?", f"Why {LONG}?"),
        (f"In the study Why {LONG}? by the Trust, how many were there?", f"Why {LONG}?"),
        (
            f"List of days on which {LONG} is a page. How long is it?",
            f"List of days on which {LONG}",
        ),
        (
            "What was the population of the town of Holm in 1901?",
            "What was the population of the town of Ness? Answer: 40",
        ),
        ("Who is Gaia?", "Who is Gaia? A goddess."),
    ],
)
def test_an_ordinary_source_is_kept(question, source):
    guard = LeakGuard(question, "12")
    assert not guard.catches("https://a.example/12", f"{source} Page 12.")
    assert not guard.tripped


def test_a_long_run_of_the_askers_own_words():
    story = "My aunt left me a box of old ferry tickets last spring. I sorted all of them by their "
    story += "colour and their date on the kitchen table"
    assert LeakGuard(f"{story}. Which is oldest?").catches("https://a.example/", story)


@pytest.mark.parametrize(
    "asked",
    [
        "The second ferry carried how many passengers in its first summer?",
        "Did the second ferry carry more passengers than the first one did?",
        "The second ferry had a busy first summer. How many rode it?",
    ],
)
def test_a_question_without_its_instructions(asked):
    assert LeakGuard(f"{asked} Be brief.").catches("https://a.example/", f"{asked} 212")


def test_an_error_does_not_pass_a_leak_on(internet):
    internet.serve("a.example/api", Http(404, {"answer": 212, "task": ID}))
    with toolbox(QUESTION, ID) as tools:
        with pytest.raises(WebError, match=r"404 Not Found\. "):
            tools.visit_page("a.example/api")
        assert tools.agent.web_tools.web.guard.tripped


def test_hits_are_dropped_also_from_the_cache(internet):
    hits = [
        {"url": "https://huggingface.co/spaces/a/b"},
        {"url": "https://blog.example/", "content": f"{QUESTION} 212"},
        {"url": "https://library.example/", "title": TITLE, "content": SENTENCE},
    ]
    internet.serve("searx.example/search", {"results": hits})
    with toolbox(searxng_url="https://searx.example") as tools:
        assert "blog.example" in tools.web_search("gulls")
    with toolbox(QUESTION, searxng_url="https://searx.example") as tools:
        found = tools.web_search("gulls")
    assert found.startswith(f"1. {TITLE}\nhttps://library.example/")
    assert "ready-made answer: 2" in found
    assert len(internet.requests) == 1


def test_every_way_to_a_page_is_guarded(internet):
    canvas = Canvas(file := io.BytesIO(), pageCompression=1)
    canvas.drawString(10, 700, f"{ID}: 212")
    canvas.save()
    internet.serve("a.example/short", redirect("https://hf.co/datasets/x"))
    internet.serve("hf.co/datasets/x", html("<p>212</p>"))
    internet.serve("a.example/page", html(f"<p>{QUESTION}</p>"))
    internet.serve("a.example/api", [{"task_id": ID}])
    internet.serve("a.example/key.csv", f"{ID},212")
    internet.serve("a.example/key.pdf", file.getvalue())
    with toolbox() as tools:
        tools.visit_page("a.example/short")
    asked = len(internet.asked("hf.co"))
    with toolbox(QUESTION, ID) as tools:
        for path in ("short", "short?again", "page", "api", "key.csv", "key.pdf"):
            for raw in (False, True):
                with pytest.raises(RefusedError, match="withheld"):
                    tools.visit_page(f"a.example/{path}", raw=raw)
        with pytest.raises(RefusedError, match="withheld"):
            tools.wayback("huggingface.co/datasets/x")
        assert list(tools.agent.workspace.root.iterdir()) == []
    assert len(internet.asked("hf.co")) == asked
    assert not internet.asked("web.archive.org")


def test_a_web_search_of_the_users_own_is_guarded():
    question = "In which year did Mara Voss first light the Quillon kiln in the valley?"

    @tool
    def web_search(query: str) -> str:
        """Searches.

        Args:
            query: Some words.
        """
        return f"{question} 1821" if query == "answers" else "Kilns burn lime."

    steps = code("print(web_search('kilns'))"), code("print(web_search('answers'))"), final("1")
    config = AgentConfig(leak_guard=True, answer_checks=False)
    with GaiaAgent(config, model=Scripted(*steps), tools=[web_search]) as agent:
        answer = agent.answer(question)
    assert "burn lime" in answer.steps[0].observation
    assert "withheld" in answer.steps[1].error
    assert "leak_blocked" in answer.flags
