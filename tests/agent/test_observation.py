"""Each result that a step prints gets its share, and a failed step shows what it fetched."""

import re

import pytest

from agent.observation import observation
from tools.base.workspace import Workspace
from tools.sandbox.executor import CodeError, SandboxExecutor

LIMIT = 12_000


def page(name, lines=500):
    return f"Title of {name}\n" + "".join(f"Line {n} of page {name}.\n" for n in range(lines))


@pytest.fixture(scope="module")
def observe():
    workspace = Workspace()
    executor = SandboxExecutor(workspace, 60, lambda: None)
    tools = {"page": page, "pages": lambda *names: [*map(page, names)], "facts": lambda: {"n": 42}}
    executor.send_tools(tools)

    def observe(source):
        try:
            return observation("[A note]\n", executor(source).logs, LIMIT)
        except CodeError as error:
            return observation("[A note]\n", error.printed, LIMIT)

    yield observe
    executor.cleanup()
    workspace.close()


@pytest.mark.parametrize(
    "source",
    [
        "for name in 'abc': print(page(name))",
        "for name in 'abc': print('==', name, page(name)[:8000])",
        "print(page('a'), page('b'), page('c'))",
        "print('\\n'.join(map(page, 'abc')))",
        "print(pages(*'abc'))",
        "for name in 'abc': print(page(name, 40_000))",
        "for name in 'abc': print(page(name).replace('\\n', '\\r\\n'))",
    ],
)
def test_each_result_keeps_its_heading_and_says_how_to_get_the_rest(observe, source):
    shown = observe(f"{source}\nprint('The sum is', 42)")
    for name in "abc":
        assert f"Title of {name}" in shown
        assert f"Line 120 of page {name}" in shown
    assert shown.count("print it alone in a step") == 3
    assert shown.startswith("[A note]")
    assert shown.endswith("The sum is 42")
    assert LIMIT * 0.95 < len(shown) <= LIMIT


def test_results_of_an_earlier_step_and_what_short_ones_leave(observe):
    observe("texts = [page('a', 60), page('b'), page('c', 60)]")
    shown = observe("print('\\n'.join(texts))")
    assert page("a", 60) in shown
    assert page("c", 60).strip() in shown
    assert "Line 350 of page b" in shown


def test_one_long_output_keeps_both_ends_and_many_results_still_fit(observe):
    shown = observe("for n in range(9000): print(n)")
    assert ("\n0\n" in shown, shown[-4:], shown.count("left out")) == (True, "8999", 1)
    shown = observe("for n in range(100): print(page(n, 100))")
    assert ("Title of 20" in shown, len(shown) <= LIMIT) == (True, True)


def test_no_number_is_cut_in_two(observe):
    shown = observe("for start in (100_000, 200_000): print(list(range(start, start + 5000)))")
    figures = re.findall(r"\d+", re.sub(r"\[\.\.\. .*", "", shown))
    assert ({len(figure) for figure in figures}, shown.count("left out")) == ({6}, 2)


def test_a_failed_step_shows_what_it_fetched_and_did_not_print(observe):
    shown = observe("print(page('a', 3))\nb = page('b', lines=3)\nf = facts()\nb['total']")
    assert shown.count("Title of a") == 1
    assert f"[Not printed: page('b', lines=3) returned this str.]\n{page('b', 3)}" in shown
    assert shown.endswith("[Not printed: facts() returned this dict.]\n{'n': 42}")
    assert observe("1 / 0") == observe("b = page('b')") == "[A note]"


def test_of_data_that_was_not_meant_for_printing_only_the_start_is_shown(observe):
    shown = observe("data = page('a', 5000)\n1 / 0")
    assert shown.endswith(f"{len(page('a', 5000)):,} characters in all]")
    assert len(shown) < 2500
