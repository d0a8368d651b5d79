"""The HTML report, in a real browser."""

import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image
from playwright.sync_api import expect

from cli.main import main
from eval import Task, evaluate
from eval.course.student import run_zip
from tests.eval.made_up import case, make_run
from tests.eval.store.test_calls import DRAFT
from tests.eval.store.test_calls import run as real_run
from tests.helpers import Http, code, completion, final

expect.set_options(timeout=60_000)
MARKUP = '</script><img src="x" onerror="document.title=1"><!-- {{ 6 * 7 }}'
PHONE = {"width": 360, "height": 700}
STEP = {
    "number": 1,
    "reply": "I private-think.\n```python\nprint('private-code')\n```",
    "code": "print('private-code')",
    "observation": f"private-output {MARKUP}",
}


@pytest.fixture
def visit(browser, tmp_path):
    """Writes the report and opens it. The page may not ask for anything else, nor log an error."""
    make_run(
        tmp_path / "run",
        case("1200", "1200", raw="$1,200 in all", stripped="$1,200", level="1", steps=[STEP]),
        case("private-oak", MARKUP, question=f"private {MARKUP}", level="2", input_tokens=20_000),
        case("oak", None, error="private-error", level="2", file="private.csv", input_tokens=5),
        case("oak", None, level="2"),
        model=MARKUP,
    )
    requests, errors, pages = [], [], []

    def opened(*flags, run="run", **options):
        assert main(["report", run, "--html", "page.html", *flags]) == 0
        page = browser.new_page(**options)
        pages.append(page)
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.on("console", errors.append)
        page.on("pageerror", errors.append)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield opened
    for page in pages:
        page.close()
    assert (set(requests), errors) == ({(tmp_path / "page.html").as_uri()}, [])


def ids(page):
    return page.locator("#tasks .id").all_inner_texts()


@pytest.mark.slow
def test_the_table_filters_and_sorts(visit):
    page = visit()
    assert page.locator(".big").first.inner_text() == "25.0%"
    assert "partial" in page.inner_text("header")
    page.get_by_role("button", name="Tokens").click()
    assert ids(page) == ["t2", "t1", "t3", "t4"]
    page.get_by_role("button", name="Tokens").click()
    page.select_option("#level", "2")
    assert ids(page) == ["t4", "t3", "t2"]
    page.select_option("#result", "miss")
    page.fill("#search", "PRIVATE-OAK")
    assert (ids(page), page.inner_text("#shown")) == (["t2"], "1 of 4")
    page.fill("#search", "")
    page.click("[data-result=error]")
    assert ids(page) == ["t3"]
    page.click("#stages [data-effect='strip gaia rescued']")
    assert ids(page) == ["t1"]
    page.select_option("#effect", "")
    page.fill("#search", "private-output")
    assert ids(page) == ["t1"]


@pytest.mark.slow
def test_the_address_names_the_open_task(visit):
    page = visit()
    page.get_by_role("button", name="t2").click()
    assert page.url.endswith("#task=t2")
    page.reload()
    assert page.inner_text("#task-title") == "t2"


@pytest.mark.slow
def test_back_closes_a_task_and_closing_it_leaves_no_entry_behind(visit):
    page = visit(viewport=PHONE)
    address, panel = page.url, page.locator("dialog")
    page.get_by_role("button", name="t1").click()
    page.click("#next")
    page.go_back()
    expect(panel).to_be_hidden()
    page.go_forward()
    expect(page.locator("#task-title")).to_have_text("t2")
    page.click("#close")
    page.wait_for_url(address)
    page.go_back()
    assert page.url == "about:blank"
    page.goto(f"{address}#task=t3")  # As from a colleague's link.
    expect(panel).to_be_visible()
    page.go_back()
    expect(panel).to_be_hidden()
    assert page.url == address


@pytest.mark.slow
def test_numbers_sort_as_numbers(visit):
    ordered = ["-12", "-3", "0.25", "0.5", "9", "$10", "1,200", "2e4", "box 9", "box 10"]
    answers = [None, *ordered[1::2], *ordered[::2]]
    make_run(Path("numbers"), *(case("x", answer) for answer in answers))
    page = visit(run="numbers")
    for expected in (ordered, ordered[::-1]):
        page.get_by_role("button", name="Answer").click()
        assert page.locator("td[data-column=answer]").all_inner_texts() == [*expected, ""]


@pytest.mark.slow
def test_the_courses_misses_can_be_listed(visit):
    cases = case("7", "7"), case("7", "7.0"), case("7", "8"), case("7", None), case(None, "8")
    make_run(Path("course"), *cases)
    page = visit(run="course")
    page.get_by_role("button", name="Missed only by the course's scorer 1").click()
    assert (ids(page), "wrong for the course" in page.inner_text("#tasks")) == (["t2"], True)
    page.select_option("#result", label="All misses under the course's scorer")
    assert ids(page) == ["t2", "t3"]


@pytest.mark.slow
def test_tasks_that_fail_a_check_can_be_listed(visit):
    page = visit()
    assert "The answer has no steps behind it (1 task)" in page.inner_text("header")
    page.get_by_role("button", name="Show these tasks").first.click()
    assert ids(page) == ["t2"]


@pytest.mark.slow
def test_a_step_shows_its_pictures_its_reasoning_and_what_the_model_saw(visit, provider):
    Image.new("RGB", (40, 30), "red").save("a.png")
    first = completion(code("print('seen ' * 2)"))
    first["choices"][0]["message"]["reasoning_content"] = f"Hm. {MARKUP}"
    provider.script(Http(body=first | {"model": "test-0301"}), DRAFT, "42")
    real_run(provider, "real", file=Path("a.png"))
    page = visit(run="real")
    page.click("#tasks .id")
    expect(page.locator("dialog h4")).to_have_text(
        [re.compile("Step 1 "), re.compile("Step 2 "), "Format pass"]
    )
    one, two, _ = page.locator(".step").all()
    assert one.locator(".reasoning pre").inner_text() == f"Hm. {MARKUP}"
    expect(one.locator("img")).to_have_js_property("naturalWidth", 40)
    assert two.locator("img").count() == 0
    for step in (one, two):
        step.get_by_text("What the model saw").click()
    expect(one.locator(".foot")).to_contain_text("test-0301")
    expect(two.locator(".message")).to_have_count(4)
    for closed in two.locator(".message > summary").all()[:3]:
        closed.click()
    expect(two.locator(".message pre")).to_have_count(4)
    sent = [each["content"] for each in provider.requests[1]["messages"]]
    texts = [each if isinstance(each, str) else each[0]["text"] for each in sent]
    assert two.locator(".message pre").all_text_contents() == texts
    assert page.locator("#prompt pre").count() > 1
    visit("--shareable", run="real")
    source = Path("page.html").read_text(encoding="utf-8")
    assert ('"packed"' in source, texts[0][:30] in source) == (False, False)


@pytest.mark.slow
def test_calls_stand_beside_their_attempts_in_a_vote(visit, provider, votes_in_turn):
    provider.script("A plan.", final("6 * 7"), "Another.", final("6 * 8"), "Last.", final("42 + 0"))
    real_run(provider, "real", votes=2, planning_interval=5)
    page = visit(run="real")
    page.click("#tasks .id")
    expect(page.locator(".seen")).to_have_count(6)
    steps = page.locator(".step")
    expect(steps).to_contain_text(["Attempt 1: Step 1", "Attempt 2: Step 1", "Checking the"])
    assert page.locator(".aside pre").all_inner_texts() == ["A plan.", "Another.", "Last."]


@pytest.mark.slow
def test_a_judges_verdict_and_a_column_are_shown(visit, provider):
    Path("t.csv").write_text("id,question,answer,topic\na,How many?,six sevens,sums", "utf-8")
    provider.script(final("6 * 7"), "They are equal.\nVerdict: correct")
    Path("judge.yaml").write_text(f"judge_model: test\njudge_base_url: {provider.url}", "utf-8")
    judge = ["--config", "judge.yaml"]
    assert main(["eval", "t.csv", "--out", "judged", *provider.flags, *judge]) == 0
    page = visit("--by", "topic", run="judged")
    assert "sums" in page.inner_text(".accuracy")
    assert "Model-judged: right" in page.inner_text("#tasks")
    page.click("#tasks .id")
    assert "They are equal." in page.inner_text("dialog")
    assert main(["report", "judged", "--shareable", "--by", "topic"]) == 2
    assert "verdicts.jsonl" in ZipFile(run_zip.pack(Path("judged"))).namelist()


@pytest.mark.slow
def test_flags_and_limits_are_in_words(visit):
    flags = ["sent_back", "dropped_reasoning_effort"]
    changes = [{"finished": 1, "change": "answer_checks was True and is now False"}]
    make_run(Path("words"), case("7", "8", flags=flags, stopped_by="max_steps"), changes=changes)
    page = visit(run="words")
    page.click("#tasks .id")
    assert "stopped at the step limit" in page.inner_text("dialog")
    assert "Answer checks was on and is now off" in page.inner_text("header")
    assert "_" not in page.inner_text("body")


@pytest.mark.slow
@pytest.mark.parametrize("width", [320, 768, 1060])
def test_the_tables_fit(visit, width):
    long = {"question": "Why? " * 90, "level": "1", "file": "a.xlsx", "flags": ["state_lost"]}
    make_run(Path("long"), case("r" * 200, "a" * 200, **long), prices={"input": 1, "output": 2})
    page = visit(run="long", viewport={"width": width, "height": 700})
    overflows = "boxes => boxes.map(box => box.scrollWidth > box.clientWidth)"
    assert page.locator(".scroll").evaluate_all(overflows) == [False, False]
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert all(cell.is_visible() for cell in page.locator("#tasks td").all())


def test_a_task_shows_its_steps_and_stages_as_text(visit):
    page = visit()
    page.get_by_role("button", name="t1").click()
    stages = ["$1,200 in all", "$1,200", "$1,200", "1200"]
    assert page.locator("dialog td.text").all_inner_texts() == ["", *stages, "1200"]
    assert page.inner_text(".thought") == "I private-think."
    assert page.locator("dialog pre").all_inner_texts() == [STEP["code"], STEP["observation"]]
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".question") == f"private {MARKUP}"
    page.click("#next")
    assert page.inner_text("dialog .failed pre") == "private-error"
    page.keyboard.press("Escape")
    assert not page.is_visible("dialog")
    assert (page.inner_text("h1"), page.locator("img").count()) == (MARKUP, 0)


@pytest.mark.slow
def test_light_dark_and_narrow(visit):
    brightness = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    assert visit(color_scheme="light").evaluate(brightness) > 200
    phone = visit(color_scheme="dark", viewport=PHONE)
    assert phone.evaluate(brightness) < 50
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_the_shareable_form_holds_nothing_of_the_tasks(visit, tmp_path):
    page = visit("--shareable")
    assert (ids(page), page.locator(".big").first.inner_text()) == (
        ["t1", "t2", "t3", "t4"],
        "25.0%",
    )
    source = (tmp_path / "page.html").read_text(encoding="utf-8")
    for text in ("private", "locker", "oak", "1,200", str(tmp_path)):
        assert text not in source


@pytest.mark.slow
def test_the_search_finds_whatever_a_step_shows(visit, provider):
    reply = completion(final("6 * 7"))
    reply["choices"][0]["message"]["reasoning_content"] = "Perhaps a Heron."
    provider.script(Http(body=reply), final("6 * 7"))
    config = {"model": "test", "base_url": provider.url}
    evaluate([Task("a", "How many?"), Task("b", "And now?")], config=config, out="real")
    page = visit(run="real")
    for words, found in (("a heron", ["a"]), ("and now", ["b"]), ("read_file", [])):
        page.fill("#search", words)
        expect(page.locator("#tasks")).to_have_attribute("aria-busy", "false")
        assert ids(page) == found
