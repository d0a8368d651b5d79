"""The HTML report, in a real browser."""

import pytest

from cli.main import main
from tests.browser import chromium
from tests.eval.made_up import case, make_run

MARKUP = '</script><img src="x" onerror="document.title=1"><!-- {{ 6 * 7 }}'
STEP = {
    "number": 1,
    "reply": "I private-think.\n```python\nprint('private-code')\n```",
    "code": "print('private-code')",
    "observation": f"private-output {MARKUP}",
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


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

    def opened(*flags, **options):
        assert main(["report", "run", "--html", "page.html", *flags]) == 0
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


def test_the_table_filters_and_sorts(visit):
    page = visit()
    assert page.locator(".big").first.inner_text() == "25.0%"
    assert "partial" in page.inner_text(".notice")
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


def test_the_address_names_the_open_task(visit):
    page = visit()
    page.get_by_role("button", name="t2").click()
    assert page.url.endswith("#task=t2")
    page.reload()
    assert page.inner_text("#task-title") == "t2"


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


def test_light_dark_and_narrow(visit):
    brightness = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    assert visit(color_scheme="light").evaluate(brightness) > 200
    phone = visit(color_scheme="dark", viewport={"width": 360, "height": 700})
    assert phone.evaluate(brightness) < 50
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_the_shareable_form_holds_nothing_of_the_tasks(visit, tmp_path):
    page = visit("--shareable")
    assert (ids(page), page.locator(".big").first.inner_text()) == (
        ["t1", "t2", "t3", "t4"],
        "25.0%",
    )
    source = (tmp_path / "page.html").read_text(encoding="utf-8")
    for text in ("private", "locker", "oak", "1,200", str(tmp_path)):
        assert text not in source
