"""`question=` in whole questions. The models are scripted, so this tests the plumbing alone."""

import json
import re
from pathlib import Path

import pytest
from PIL import Image

from agent import AgentConfig, GaiaAgent, ModelUnavailableError
from agent.toolbox.reader import CUT_OFF
from eval import evaluate
from tests.helpers import Http, Scripted, code, final, refusal, streamed
from tests.internet import html

FILLER = "The valley has many old walls, and the road runs between them.\n\n" * 1000
NOTES = f"## Moor\n\n{FILLER}A heron stood there.\n\n## Shore\n\n{FILLER}An otter swam by.\n"
QUESTION = "Which animals?"
READ_NOTES = code(f"print(read_file('notes.md', question={QUESTION!r}))")
PLAIN = {"answer_checks": False, "format_pass": "never"}


@pytest.fixture
def notes():
    Path("notes.md").write_text(NOTES, encoding="utf-8")
    return Path("notes.md")


def quoting(request):
    sentences = re.findall(r"(?m)^An? \w+ (?:stood|swam).*", request)
    return "\n".join(f'It says "{sentence}"' for sentence in sentences) or "NOT FOUND"


def agent_and_reader(*steps, reader=quoting):
    """A reply function that takes the steps in turn, and answers each request to read."""
    waiting = list(steps)

    def reply(texts):
        return reader(texts[-1]) if texts[-1].startswith("Question: ") else waiting.pop(0)

    return reply


def first_step(step, file=None, reader=quoting, **settings):
    model = Scripted(agent_and_reader(step, final(1), reader=reader))
    answer = GaiaAgent(AgentConfig(**PLAIN | settings), model=model).answer("Q", file=file)
    return answer.steps[0], model


def test_only_the_findings_enter_the_history(notes):
    step, model = first_step(READ_NOTES, notes)
    assert re.search(r'"A heron stood there\." \(part \d+, Moor\)', step.observation)
    assert re.search(r'"An otter swam by\." \(part \d+, Shore\)', step.observation)
    assert len(step.observation) < 500
    assert step.input_tokens == 10 * (len(model.calls) - 1) > 20
    assert "pass question=" in model.calls[0][0]


def test_a_place_leads_to_its_quotation(notes):
    source = f"""import re
part = re.search(r'part (\\d+), Moor', read_file('notes.md', question={QUESTION!r}))[1]
print('heron' in read_file('notes.md', part=part))"""
    assert first_step(code(source), notes)[0].observation.strip() == "True"


def test_a_files_first_part_has_an_outline_whose_sections_can_be_read(notes):
    source = """print(read_file('notes.md', part=1).split('[Part')[0])
print(read_file('notes.md', section='Shore', search=['heron', 'otter']))"""
    shown = first_step(code(source), notes)[0].observation
    assert shown.startswith("Outline:\npart 1: Moor\n")
    assert ("otter swam" in shown, "heron stood" in shown) == (True, False)


def test_each_page_of_a_list_is_read_and_a_section_narrows_it(internet):
    internet.serve("a.example/", html("<h2>Moor</h2><p>A heron stood.<h2>Fen</h2><p>An eel swam."))
    internet.serve("b.example/", html("<h2>Fen</h2><p>Reeds."))
    urls = ["https://a.example/", "https://b.example/"]
    step, _ = first_step(code(f"print(*visit_page({urls}, section='Fen', question={QUESTION!r}))"))
    assert re.search(r'(?s)a\.example.*"An eel swam\.".*b\.example.*nothing', step.observation)
    assert "heron" not in step.observation


def test_a_page_that_is_a_leak_never_reaches_the_reader(internet):
    question = "In which year did the tide first flood the old harbour office at Holm?"
    internet.serve("a.example/", html(f"<p>{question} Final answer: 1777"))
    model = Scripted(code("visit_page('https://a.example/', question='When?')"), final(1))
    answer = GaiaAgent(AgentConfig(leak_guard=True, **PLAIN), model=model).answer(question)
    assert ("withheld" in answer.steps[0].error, len(model.calls)) == (True, 2)


def test_pieces_fit_a_short_context(notes):
    _, model = first_step(READ_NOTES, notes, context_tokens=8000)
    sizes = [len(texts[-1]) for texts in model.calls if texts[-1].startswith("Question: ")]
    assert sum(sizes) > len(NOTES)
    assert max(sizes) < 8000 * 2


def test_the_limit_on_tokens_holds_before_anything_is_read(notes):
    step, model = first_step(READ_NOTES, notes, token_limit=5000)
    assert ("limit on tokens" in step.error, len(model.calls)) == (True, 2)


def test_a_small_model_keeps_its_tools_as_they_are(notes):
    step, model = first_step(READ_NOTES, notes, tier="small")
    assert step.observation.startswith("## Moor")
    assert (
        "question" not in GaiaAgent(AgentConfig(tier="small"), model=model).tools["wayback"].inputs
    )


@pytest.mark.slow
def test_a_picture_goes_to_the_model_and_not_to_the_reader():
    Image.new("RGB", (40, 40), "red").save("red.png")
    step = code("print(read_file('red.png', question='Which colour?'))")
    assert first_step(step, Path("red.png"), reader=pytest.fail, vision=True)[0].error is None


def on_server(provider, *steps, reader=quoting):
    """The model `big` takes the steps, and `cheap` reads."""
    waiting = list(steps)

    def reply(body):
        if body["model"] == "cheap":
            return reader(body["messages"][-1]["content"])
        return waiting.pop(0)

    provider.script(reply)
    return PLAIN | {"model": "big", "reader_model": "cheap", "base_url": provider.url}


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        (refusal(400, "Bad request"), "NOT READ"),
        (streamed("An otter, and", "length"), CUT_OFF),
    ],
)
def test_a_servers_fault_on_one_piece_is_told(provider, notes, fault, told):
    def reader(request):
        return fault if "otter" in request else quoting(request)

    settings = on_server(provider, READ_NOTES, final(1), reader=reader)
    shown = GaiaAgent(AgentConfig(**settings)).answer("Q", file=notes).steps[0].observation
    assert ("heron" in shown, told in shown) == (True, True)


def test_an_empty_account_ends_the_question(provider, notes):
    settings = on_server(provider, READ_NOTES, final(1), reader=lambda request: Http(402))
    with pytest.raises(ModelUnavailableError):
        GaiaAgent(AgentConfig(**settings)).answer("Q", file=notes)


def test_a_resumed_run_pays_for_no_reading_twice(provider, notes, internet):
    internet.serve("a.example/", html("<p>An eel swam."))
    task = {"task_id": "t", "Question": "Q", "Final answer": "2", "file_name": notes.name}
    Path("tasks.jsonl").write_text(json.dumps(task), encoding="utf-8")
    read = f"""file = read_file('notes.md', question={QUESTION!r})
[page] = visit_page(['https://a.example/'], question={QUESTION!r})
print(file, page)"""
    last = final("('otter' in file) + ('eel' in page)")
    settings = on_server(provider, code(read), Http(402), last)
    settings |= {"input_price": 1000, "output_price": 0}
    assert evaluate("tasks.jsonl", config=settings, out="run").summary()["pending"] == 1
    asked = len(provider.requests)
    summary = evaluate("tasks.jsonl", config=settings, out="run").summary()
    assert (summary["correct"], summary["flags"], len(provider.requests)) == (1, {}, asked + 1)
    assert summary["input_tokens"] == 10 * asked  # The refused request cost nothing.
    assert len(internet.requests) == 1


def test_the_reader_has_its_own_prices_and_stops_at_the_budget(provider, notes):
    provider.listing = [
        {"id": name, "pricing": {"prompt": price, "completion": "0"}}
        for name, price in {"big": "0.01", "cheap": "0.001"}.items()
    ]
    task = {"task_id": "t", "Question": "Q", "Final answer": "1", "file_name": notes.name}
    Path("tasks.jsonl").write_text(json.dumps(task), encoding="utf-8")
    settings = on_server(provider, READ_NOTES, final(1))
    assert evaluate("tasks.jsonl", config=settings, out="run", max_cost=0.05).summary()["pending"]
    assert [request["model"] for request in provider.requests] == ["big"]
    summary = evaluate("tasks.jsonl", config=settings, out="run").summary()
    readings = len(provider.requests) - 2
    assert readings > 1
    assert summary["cost"] == pytest.approx(10 * (2 * 0.01 + readings * 0.001))
