"""The comparison's page, in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cli.main import main
from eval import Task, evaluate
from tests.eval.made_up import case, make_run, scored
from tests.eval.report.html.test_page import MARKUP, PHONE, ids
from tests.helpers import Http, code, completion, final


def sweep_run(name, position, repeat, marks, **info):
    """Each task has the same first step, and a second that depends on the answer."""
    cases = []
    for mark in marks:
        answer = "private-oak" if mark == "1" else MARKUP
        steps = [{"number": 1, "code": "private_look()"}, {"number": 2, "code": f"say({answer})"}]
        usage = {"input_tokens": 1000 * position, "output_tokens": 0}
        cases.append(case("private-oak", answer, question="private?", steps=steps, **usage))
    fingerprint = {"votes": position, "base_url": f"http://private-{name}.example"}
    place = {"variant": name, "position": position, "repeat": repeat}
    make_run(Path(f"sweep/{name}-{repeat}"), *cases, fingerprint=fingerprint, **place, **info)


@pytest.fixture
def visit(browser, tmp_path):
    """Writes a comparison and opens it. The page may not load anything else, nor log an error."""
    prices = {"prices": {"input": 100, "output": 100}}
    for position, (name, *repeats) in enumerate(
        [("base", "1100", "1110"), ("plan", "1011", "1011"), ("cheap", "1000", "1100")], 1
    ):
        for repeat, marks in enumerate(repeats, 1):
            sweep_run(name, position, repeat, marks, **prices)
    page, troubles, address = browser.new_page(), [], (tmp_path / "page.html").as_uri()
    page.on("request", lambda request: request.url.startswith(address) or troubles.append(request))
    page.on("console", troubles.append)
    page.on("pageerror", troubles.append)

    def opened(*arguments):
        assert main(["compare", *arguments, "--html", "page.html"]) == 0
        page.goto(address)
        return page

    yield opened
    page.close()
    assert troubles == []


@pytest.mark.slow
def test_accuracy_is_drawn_against_cost(visit):
    page = visit("sweep")
    labels = [point.get_attribute("aria-label") for point in page.locator(".point").all()]
    assert labels[1] == "plan: 75.0%, 95% interval 30\u201395%, $0.80"
    base, plan, cheap = (marker.bounding_box() for marker in page.locator(".point b").all())
    assert base["x"] < plan["x"] < cheap["x"]
    assert plan["y"] < base["y"] < cheap["y"]
    row = " ".join(page.locator("#variants tbody tr").first.inner_text().split())
    assert re.fullmatch(r"A ?base 2 runs 62.5% \S+ 75.0% 50.0% \$0.40 4k 8 8.0 s 0", row)


@pytest.mark.slow
def test_the_tasks_that_changed_are_listed_and_filtered(visit):
    page = visit("sweep")
    assert ids(page) == ["t2", "t3", "t4"]
    page.get_by_role("button", name="Gained 2").click()
    assert ids(page) == ["t3", "t4"]
    page.get_by_role("button", name="Lost 2").click()
    assert ids(page) == ["t2", "t3"]
    page.fill("#search", "t3")
    assert ids(page) == ["t3"]


def test_two_traces_stand_side_by_side(visit):
    page = visit("sweep")
    page.get_by_role("button", name="t3").click()
    chosen = page.locator(".chooser option:checked")
    expect(chosen).to_have_text(["base, run 1: wrong", "plan, run 1: right"])
    codes = page.locator("dialog .code pre")
    expect(codes).to_have_text([*["private_look()"] * 2, f"say({MARKUP})", "say(private-oak)"])
    left, right = codes.nth(2).bounding_box(), codes.nth(3).bounding_box()
    assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
    expect(page.locator(".parting + .pair")).to_contain_text("Step 2")
    page.get_by_label("First try").select_option(label="base, run 2: right")
    expect(page.locator(".parting")).to_contain_text("the same code")
    page.click("#previous")
    expect(chosen).to_have_text(["base, run 1: right", "plan, run 1: wrong"])
    page.reload()
    expect(page.locator("#task-title")).to_have_text("t2")


@pytest.mark.slow
def test_it_fits_a_phone(visit):
    page = visit("sweep")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.get_by_role("button", name="t3").click()
    assert page.locator("dialog").evaluate("box => box.scrollWidth") <= PHONE["width"]
    assert page.locator("dialog .code").first.bounding_box()["width"] > 300


@pytest.mark.slow
def test_a_shareable_page_holds_only_figures(visit):
    page = visit("sweep", "--shareable")
    assert ids(page) == ["t2", "t3", "t4"]
    assert "1 → 2" in page.inner_text(".pairs")
    assert not re.search("private|onerror", Path("page.html").read_text("utf-8"))


@pytest.mark.slow
def test_each_side_shows_its_own_model_calls(visit, provider):
    for name, answer in (("before", "6 * 8"), ("after", "6 * 7")):
        reply = completion(code("print(1)"))
        reply["choices"][0]["message"]["reasoning_content"] = f"Thought {name}"
        provider.script(Http(body=reply), final(answer))
        config = {"model": "test", "base_url": provider.url}
        evaluate([Task("a", "How many?", "42")], config=config, out=name)
    page = visit("before", "after")
    assert "Accuracy against tokens" in page.inner_text("#chart")
    page.fill("#search", "thought after")
    page.click("#tasks .id")
    expect(page.locator(".reasoning pre")).to_have_text(["Thought before", "Thought after"])


@pytest.mark.slow
def test_runs_with_nothing_to_draw(visit):
    for name in "ab":
        scored(Path(name), "10", rerun={"by_references": True, "groups": ["misses"]})
        make_run(Path(f"unscored-{name}"), case(None, "oak"))
    for runs in (["a", "b"], ["unscored-a", "unscored-b"]):
        page = visit(*runs)
        assert (page.locator("#chart").count(), "%" in page.inner_text("main")) == (0, False)
        assert "No task has another score" in page.inner_text("#task-list")
