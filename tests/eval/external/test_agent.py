"""Someone else's agent, in real child processes."""

import json
import re
import sys
import threading
import venv
from pathlib import Path

import pytest

from agent import AgentConfig
from eval.report.audit import audit
from eval.report.compare import compare, read_runs
from eval.run.runner import run_tasks
from eval.run.solver import Solver
from eval.store.run_folder import read_run
from eval.tasks.task import Task, TaskSet
from tests.eval.course.hosting import served
from tests.eval.external.running import solve, solver_of, write
from tests.helpers import (
    ROOT,
    Http,
    adds_up,
    cli,
    code,
    completion,
    eventually,
    final,
    is_alive,
    refusal,
    start,
    write_tasks,
)
from tools import InputError

STOCK = f"{ROOT / 'examples/agents/stock.py'}:agent"


@pytest.mark.slow
def test_three_agents_run_in_one_sweep_and_are_compared(provider):
    provider.script(f"<code>\nfinal_answer('1')\n</code>\n{final(1)}")
    sweep = ["--config", ROOT / "examples/agents.yaml", "--limit", 2, "--out", "all"]
    done = cli("eval", "sample", *sweep, *provider.flags)
    assert done.returncode == 0, done.stderr
    variants = json.loads(cli("compare", "all", "--json").stdout)["variants"]
    assert [each["name"] for each in variants] == ["stock", "template", "ours"]
    assert [each["input_tokens"] > 0 for each in variants] == [True, False, True]
    differs = compare(read_runs([Path("all")]))["pairs"][1]["differs"]
    assert differs["leak_guard"] == [False, True]
    assert "max_steps" not in differs
    stock = read_run(Path("all/stock-1"))
    assert (stock.info["model"], stock.info["sandbox"]) == ("test", "none")
    assert stock.info["fingerprint"]["leak_guard"] is False
    assert "outside the sandbox" in cli("report", "all/stock-1").stdout


@pytest.mark.slow
def test_a_crash_an_exit_and_a_hang_each_cost_one_task():
    write("mine.py", """
        import os, sys
        def answer(question):
            if question == "raise": raise ValueError("my mistake")
            if question == "die": os._exit(3)
            if question == "exit": sys.exit(1)
            if question == "ask": input()
            while question == "hang": print("x" * 1000)
            print("thinking")
            return "FINAL ANSWER: 1,200"
    """)  # fmt: skip
    questions = ("raise", "die", "exit", "ask", "hang", "How many?")
    run, (raised, died, *others, hung, fine) = solve("mine.py:answer", *questions, time_limit=2)
    assert "ValueError: my mistake" in raised.error
    assert 'mine.py", line 4' in run.steps(raised)[-1]["error"]
    assert "exit status 3" in died.error
    assert [each.status for each in others] == ["error", "error"]
    assert (hung.status, hung.stopped_by) == ("no_answer", "time_limit")
    assert (fine.raw, fine.answer) == ("FINAL ANSWER: 1,200", "1200")
    assert run.steps(fine)[0]["observation"] == "thinking"


@pytest.mark.parametrize(
    "source",
    [
        "def answer(question, file=None): return open(file).read()",
        "async def answer(question, file): return open(file).read()",
        "class answer:\n def __call__(self, text): return open(text.split(': ')[-1]).read()",
    ],
)
def test_the_attachment_is_an_argument_or_is_named_in_the_question(source):
    write("mine.py", source)
    write("notes.txt", "Oslo")
    assert solve("mine:answer", "Which city?", file=Path("notes.txt"))[1][0].answer == "Oslo"


@pytest.mark.slow
def test_a_students_agent_and_tools_import_each_other_in_their_own_environment():
    venv.create("env", symlinks=sys.platform != "win32")
    write("hw/tools.py", "def city(): import agent; return agent.CITY")
    write("hw/agent.py", """
        import sys
        from tools import city
        CITY = "Oslo"
        class BasicAgent:
            def __call__(self, question): return [city(), sys.prefix]
    """)  # fmt: skip
    _, [result] = solve("hw/agent.py:BasicAgent", "Q", agent_python="env")
    assert result.raw == ["Oslo", str(Path("env").resolve())]


@pytest.mark.slow
def test_a_subclass_of_ours_gets_the_runs_settings(provider):
    provider.script(code("print('first')"), final("'Oslo'"))
    write("my_agent.py", """
        from agent import GaiaAgent
        class Mine(GaiaAgent):
            def __init__(self):
                super().__init__(instructions="Think of Norway.")
    """)  # fmt: skip
    settings = {"model": "test", "base_url": provider.url, "disabled_tools": ["web_search"]}
    run, [result] = solve("my_agent.py:Mine", "Which city?", answer_checks=False, **settings)
    assert (result.answer, result.input_tokens, len(run.steps(result))) == ("Oslo", 20, 2)
    assert "Think of Norway." in str(provider.requests[0])
    assert "def web_search" not in str(provider.requests[0])
    assert run.info["agent"] == {"name": "my_agent.py:Mine", "guarded": True}
    assert run.info["fingerprint"]["leak_guard"] is True


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("agent.py:Mine", "from agent import GaiaAgent\nclass Mine(GaiaAgent): ...", "rename"),
        ("b.py:f", "from agent import GaiaAgent\nfrom tools import mine", "cannot have both"),
        ("b.py", "", "FILE.py:NAME"),
        ("b.py:f", "g = 1", "no attribute 'f'"),
        ("b.py:f", "f = 1", "cannot be called"),
        ("b.py:f", "def f(a, b): ...", "must take the question"),
        ("b.py:f", "def f(): return 1", "returns `int`, which is not an agent"),
        ("b.py:f", "def f(llm): ...", "from b import f\n.*make_agent.*\n.*f\\(llm="),
        ("b.py:A", "class A:\n def __init__(self, tools): ...", "takes `tools`, and gets none"),
        ("b.py:f", "def f(:", "SyntaxError"),
        ("b.py:f", "import not_installed", "--agent-python"),
        ("b.py:f", "import os; print('why'); os._exit(4)", "status 4.\nwhy"),
    ],
)
def test_an_agent_that_cannot_be_loaded_is_explained(name, source, words):
    write(name.partition(":")[0], source)
    write("tools.py", "mine = 1")
    with pytest.raises(InputError, match=words):
        Solver(AgentConfig(agent=name))


def test_a_stock_agents_steps_are_recorded_and_not_paid_twice(provider):
    first = "<code>\nx = 6 * 7\nprint(x)\n</code>"
    settings = {"model": "test", "base_url": provider.url}
    provider.script(first, refusal(402, "Out of credit"))
    assert solve(STOCK, "What is it?", **settings)[1] == []
    provider.script("<code>\nfinal_answer(x)\n</code>")
    run, [result] = solve(STOCK, "What is it?", **settings)
    steps = run.steps(result)
    assert (result.answer, len(provider.requests)) == ("42", 3)
    assert [step["code"] for step in steps] == ["x = 6 * 7\nprint(x)", "final_answer(x)"]
    assert "42" in steps[0]["observation"]
    first_call, second_call = run.calls("t0").calls
    assert (first_call["reply"], first_call["step"], second_call["step"]) == (first, 1, 2)
    assert audit(run) == {}
    assert sum(attempt.input_tokens for attempt in run.attempts) == 20


@pytest.mark.slow
def test_steps_with_an_attachment_are_not_paid_twice(provider):
    def read(request):
        path = re.search(r"is at: (.+?notes.txt)", request["messages"][1]["content"][0]["text"])[1]
        return (
            f"<code>\nimport pathlib\nprint(pathlib.Path({path!r}).read_text(), {path!r})\n</code>"
        )

    write("mine.py", Path(STOCK[:-6]).read_text("utf-8").replace('["pandas"]', '["pathlib"]'))
    write("notes.txt", "Oslo")
    options = {"model": "test", "base_url": provider.url, "file": Path("notes.txt")}
    provider.script(
        read, refusal(402, "Pay"), read, refusal(402, "Pay"), "<code>final_answer(1)</code>"
    )
    for _ in range(3):
        run, results = solve("mine.py:agent", "Which city?", **options)
    assert [step["observation"].count("Oslo") for step in run.steps(*results)] == [1, 1, 0]
    assert (len(provider.requests), audit(run)) == (5, {})


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Mine", "calling"])
def test_replies_with_tool_calls_are_not_paid_twice(provider, name):
    write("my_agent.py", f"""
        from smolagents import InferenceClientModel, ToolCallingAgent, PythonInterpreterTool
        from agent import GaiaAgent
        class Mine(GaiaAgent): ...
        def calling():
            python = PythonInterpreterTool()
            python.name = "python"
            model = InferenceClientModel("{provider.url}", api_key="none")
            return ToolCallingAgent([python], model)
    """)  # fmt: skip

    def call(name, **arguments):
        reply = completion(None)
        function = {"name": name, "arguments": json.dumps(arguments)}
        reply["choices"][0]["message"]["tool_calls"] = [
            {"id": "a", "type": "function", "function": function}
        ]
        return Http(body=reply)

    last = final(42) if name == "Mine" else call("final_answer", answer="42")
    provider.script(call("python", code="print(6 * 7)"), refusal(402, "Pay"), last)
    for _ in range(2):
        run, results = solve(
            f"my_agent.py:{name}", "How many?", model="test", base_url=provider.url
        )
    assert (results[0].answer, len(provider.requests), audit(run)) == ("42", 3, {})
    assert provider.requests[2] == provider.requests[1]


CATCHES = """
    import os
    from smolagents import InferenceClientModel
    model = InferenceClientModel(os.environ["GAIA_AGENT_BASE_URL"], api_key="none")
    def answer(question):
        asked = [{"role": "user", "content": question}]
        for _ in range(2):
            try:
                if question == "stream":
                    return "".join(part.content or "" for part in model.generate_stream(asked))
                return model(asked).content
            except Exception as error:
                said = f"Sorry: {error}"
        return said
"""


@pytest.mark.slow
def test_a_failure_that_the_agent_catches_is_an_error_and_is_tried_again(provider):
    write("mine.py", CATCHES)
    down, rejected = refusal(503, "Down"), refusal(400, "No stop")
    provider.script(down, down, down, "Oslo", down, down, rejected, rejected, "Oslo")
    questions = ("fails", "recovers", "stream", "rejected")
    _, results = solve("mine.py:answer", *questions, base_url=provider.url)
    assert [result.status for result in results] == ["error", "answered", "error", "error"]
    assert [result.flags for result in results] == [["outage"], [], ["outage"], []]
    assert "last call to its model failed" in results[0].error
    _, results = solve("mine.py:answer", *questions, base_url=provider.url)
    assert [result.answer for result in results] == ["Oslo"] * 4


def test_the_format_pass_needs_a_model_of_its_own(provider):
    write("mine.py", "def answer(question): return 'Oslo'")
    settings = {"model": "test", "base_url": provider.url, "format_pass": "always"}
    provider.script("Oslo")
    with solver_of("mine.py:answer", **settings) as solver:
        assert (solver(Task("t", "Which city?")).answer, provider.requests) == ("Oslo", [])
    with solver_of("mine.py:answer", format_model="small", **settings) as solver:
        assert solver(Task("t", "Which city?")).format_input_tokens == 10


@pytest.mark.parametrize("setting", [{"agent": "mine.py:f"}, {"tools": ["mine.py:f"]}])
def test_a_changed_file_is_not_resumed(provider, setting):
    provider.script(adds_up)
    write("mine.py", 'import helper\ndef f(a: str) -> str:\n """Do.\n\n Args:\n  a: It.\n """')
    config = AgentConfig(model="test", base_url=provider.url, **setting)
    tasks = TaskSet("mine", [Task("t", "What is 1 + 1?")])
    for source in ("A = 1\n", "A = 1\r\n"):
        Path("helper.py").write_bytes(source.encode())
        run_tasks(Path("run"), tasks, Solver(config))
    write("helper.py", "A = 2")
    with pytest.raises(InputError, match=r"your (agent's|tools') code has changed"):
        run_tasks(Path("run"), tasks, Solver(config, threading.Event()))


@pytest.mark.slow
def test_the_agent_ends_when_the_harness_is_killed(tmp_path):
    write("mine.py", """
        import os, pathlib, time
        def answer(question):
            pathlib.Path("pid").write_text(str(os.getpid()))
            time.sleep(100)
    """)  # fmt: skip
    with start(
        "eval", write_tasks(tmp_path / "t.jsonl", 1), "--agent", "mine.py:answer"
    ) as harness:
        try:
            eventually(lambda: Path("pid").exists() and Path("pid").read_bytes())
        finally:
            harness.kill()
    eventually(lambda: not is_alive(int(Path("pid").read_bytes())))


@pytest.mark.slow
def test_the_course_is_taken_with_someone_elses_agent(tmp_path):
    write("agent.py", "class BasicAgent:\n def __call__(self, q): return eval(q[8:-1])")
    with served(write_tasks(tmp_path / "t.jsonl", 3)) as url:
        for _ in range(2):
            done = cli(
                "course", "run", "--url", url, "--agent", "agent.py:BasicAgent", "--out", "r"
            )
            assert done.returncode == 0, done.stderr
    assert [result.answer for result in read_run(Path("r")).attempts] == ["2", "4", "6"]


@pytest.mark.slow
def test_calls_that_an_agent_makes_at_the_same_time_are_all_counted(provider):
    together = threading.Barrier(3, timeout=60)
    provider.script(lambda request: (together.wait(), "Oslo")[1])
    write("mine.py", f"""
        from concurrent.futures import ThreadPoolExecutor
        from smolagents import InferenceClientModel
        model = InferenceClientModel("{provider.url}", api_key="none")
        def answer(question):
            ask = lambda n: model([{{"role": "user", "content": f"{{question}} {{n}}"}}]).content
            return list(ThreadPoolExecutor(3).map(ask, range(3)))[0]
    """)  # fmt: skip
    run, [result] = solve("mine.py:answer", "Which city?")
    assert (result.answer, result.input_tokens, len(run.calls("t0").calls)) == ("Oslo", 30, 3)


@pytest.mark.parametrize(
    "post", ["requests.post(URL)", "httpx2.post(URL)", "await httpx2.AsyncClient().post(URL)"]
)
def test_a_caught_failure_of_any_client_is_an_error(provider, post):
    write("mine.py", f"""
        import httpx2, requests
        URL = "{provider.url}/chat/completions"
        async def answer(question):
            for _ in range(2):
                if ({post}).status_code == 200:
                    return "42"
            return "Sorry, the model is down."
    """)  # fmt: skip
    provider.script(*[refusal(503, "Down")] * 3, "Hi")
    failed, retried = solve("mine.py:answer", "One?", "Two?")[1]
    assert (failed.status, failed.flags, retried.answer) == ("error", ["outage"], "42")
