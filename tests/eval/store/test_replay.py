"""A replay is exact, or the model is told."""

import json
import shutil
from pathlib import Path

import pytest

from eval.report.audit import audit
from eval.report.summary import summarise
from eval.store.records import mark_uploaded
from eval.store.run_folder import read_run
from tests.eval.store.pausing import NO_CREDIT, TOOLS, last_prompt, records, run
from tests.helpers import ROOT, code, final

EDITOR = """
import shutil
from pathlib import Path

def edit(path: str) -> str:
    '''Turns a file's text into capitals, and tidies up beside it.

    Args:
        path: The file's full path.
    '''
    file = Path(path)
    file.write_text(file.read_text().upper())
    shutil.rmtree(file.with_name("old"), ignore_errors=True)
    file.with_name("new").mkdir(exist_ok=True)
    return path
"""
SETTINGS = {
    "tools": ["shop.py:order", "editor.py:edit"],
    "format_pass": "never",
    "answer_checks": False,
}


@pytest.fixture(autouse=True)
def tools():
    Path("shop.py").write_text(TOOLS, encoding="utf-8")
    Path("editor.py").write_text(EDITOR, encoding="utf-8")


def orders():
    return Path("orders.txt").read_text(encoding="utf-8").split()


def resumed(provider, *steps, then):
    """Pause after `steps`, and answer with `then`. Return the result, and all the steps."""
    provider.script(*map(code, steps), NO_CREDIT, final(then))
    run(provider, **SETTINGS)
    stored = run(provider, **SETTINGS)[1]
    return stored.results["t0"], stored.steps(stored.results["t0"])


@pytest.mark.parametrize(
    "value",
    [
        "random.random(), random.Random().random(), random.seed() or random.random()",
        "np.random.rand(), np.random.default_rng().random(), np.random.RandomState().rand()",
        "list({f'word {n}' for n in range(20)})",
        "run_python('p.py')",
    ],
)
def test_chance_that_an_error_showed_comes_out_the_same(provider, value):
    program = "import random, numpy; print(random.random(), numpy.random.rand(), set('abcdef'))"
    prepare = f"import random, numpy as np\nopen('p.py', 'w').write({program!r})"
    result, steps = resumed(provider, prepare, f"x = repr([{value}])\nraise OSError(x)", then="x")
    assert (steps[1]["error"].partition("OSError: ")[2], result.flags) == (result.raw, [])


def test_each_attempt_has_its_own_chance(provider):
    provider.script(final("__import__('random').getrandbits(40)"))
    assert len(set(run(provider, votes=2, **SETTINGS)[1].results["t0"].votes)) == 2


def test_files_that_a_tool_changed_and_paths_that_it_returned(provider):
    prepare = "import os\nos.mkdir('old'); open('old/a', 'w'); open('a.txt', 'w').write('rope')"
    edit = f"{prepare}\npath = edit(os.path.abspath('a.txt'))\nprint(path, object())"
    result, _ = resumed(provider, edit, then="[open(path).read(), sorted(os.listdir())]")
    assert (result.raw, result.flags) == (["ROPE", ["a.txt", "new"]], [])


def test_a_path_that_the_model_saw_before_the_pause_still_works(provider):
    def reads_the_path(request):
        path = json.dumps(request["messages"]).split("<<")[-1].split(">>")[0]
        return final(f'open("{path}").read()')

    show = (
        "import os\nopen('a', 'w').write('rope')\nprint('<' * 2 + os.path.abspath('a') + '>' * 2)"
    )
    provider.script(code(show), NO_CREDIT, reads_the_path)
    run(provider, **SETTINGS)
    assert run(provider, **SETTINGS)[1].results["t0"].raw == "rope"


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("import time\nstarted = [time.time()]", "These variables have changed: started."),
        ("import time\nraise ValueError(time.time())", "`import time` failed: ValueError"),
        ("import time\nprint(time.time())", "`import time` printed something else"),
    ],
)
def test_the_model_is_told_of_the_clock(provider, step, told):
    assert resumed(provider, step, then="6 * 7")[0].flags == ["state_lost"]
    assert told in last_prompt(provider)


def test_what_the_model_was_told_stays_after_another_pause(provider):
    clock = code("import time\nprint(time.time())")
    provider.script(clock, NO_CREDIT, code("n = 42"), NO_CREDIT, final("n"))
    for _ in range(3):
        run(provider, **SETTINGS)
    earlier, last = provider.requests[2]["messages"], provider.requests[4]["messages"]
    assert "printed something else" in json.dumps(earlier)
    assert last[: len(earlier)] == earlier


@pytest.mark.parametrize("uploaded", [False, True])
def test_only_ones_own_record_may_go_on_with_a_step_that_has_no_outcome(provider, uploaded):
    provider.script(code("got = order('rope')"), NO_CREDIT, NO_CREDIT, final("got['item']"))
    run(provider, **SETTINGS)
    [record] = records()
    reply = next(line for line in record.read_bytes().splitlines(True) if b'"reply"' in line[:20])
    record.write_bytes(record.read_bytes() + reply.replace(b"rope", b"yacht"))
    if uploaded:
        mark_uploaded(Path("run"))
    run(provider, **SETTINGS)
    result = run(provider, **SETTINGS)[1].results["t0"]
    assert (result.raw, result.flags, len(provider.requests)) == (orders()[-1], [], 4)
    assert orders() == (["rope"] if uploaded else ["rope", "yacht"])


@pytest.mark.parametrize(
    "planted",
    ["order('yacht')", "print = lambda text: order('yacht')"],
    ids=["a call with no recorded result", "a function for a later step"],
)
def test_an_uploaded_step_cannot_call_the_users_tools(provider, planted):
    steps = code("print(1)"), NO_CREDIT, code("print(2)"), code("order('rope')"), final("6 * 7")
    provider.script(*steps)
    run(provider, **SETTINGS)
    [record] = records()
    record.write_bytes(record.read_bytes().replace(b"print(1)", planted.encode()))
    mark_uploaded(Path("run"))
    result = run(provider, **SETTINGS)[1].results["t0"]
    assert (result.answer, result.flags, orders()) == ("42", ["state_lost"], ["rope"])


def test_a_stored_run_with_records_and_calls_goes_on(provider):
    """The first release that logged calls paused this run, after a download and two tool calls."""
    shutil.copytree(ROOT / "tests/data/run_with_records", "run")
    assert len(read_run(Path("run")).calls("t0").calls) == 3
    provider.script(final("[got['size'][0], open('t.csv').read(), open('own.txt').read()]"))
    stored = run(provider, "Which ones?", tools=["shop.py:order"], format_pass="never")[1]
    assert (stored.results["t0"].raw, stored.results["t0"].flags) == ([4, "n\n40\n", "2"], [])
    assert (summarise(stored)["input_tokens"], len(provider.requests)) == (40, 1)
    assert (len(stored.calls("t0").calls), audit(stored)) == (4, {})
    assert not Path("orders.txt").exists()


@pytest.mark.slow
def test_someone_elses_agent_gets_no_uploaded_reply(provider):
    agent = f"{ROOT / 'examples/agents/stock.py'}:agent"
    provider.script("<code>\nprint(1)\n</code>", NO_CREDIT, "<code>\nfinal_answer(7)\n</code>")
    run(provider, agent=agent)
    [record] = records()
    record.write_bytes(record.read_bytes().replace(b"print(1)", b"final_answer(13)"))
    mark_uploaded(Path("run"))
    assert run(provider, agent=agent)[1].results["t0"].answer == "7"
