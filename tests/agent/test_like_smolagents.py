"""What works on a stock `CodeAgent` works on ours. Most cases run on both."""

import inspect
import json
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import smolagents
from smolagents import (
    ActionStep,
    AgentError,
    CodeAgent,
    FinalAnswerStep,
    FinalAnswerTool,
    LogLevel,
    PlanningStep,
    TaskStep,
    Timing,
    tool,
)
from smolagents.agents import EMPTY_PROMPT_TEMPLATES

from agent import AgentConfig, CancelledError, GaiaAgent, ModelUnavailableError
from agent.loop import Loop
from tests.helpers import ROOT, Scripted, code, final
from tools import InputError

ROUTES = {
    "stock": (CodeAgent, lambda agent, task: agent.run(task)),
    "run": (GaiaAgent, lambda agent, task: agent.run(task)),
    "call": (GaiaAgent, lambda agent, task: agent(task)),
    "answer": (GaiaAgent, lambda agent, task: agent.answer(task).final),
}
TWO_STEPS = (code("n = 6\nprint('six')"), final("n * 7"))


class Route:
    def __init__(self, name):
        self.base, self._ask = ROUTES[name]

    def make(self, *replies, cls=None, tools=(), **options):
        options = {"verbosity_level": LogLevel.OFF, "code_block_tags": "markdown"} | options
        return (cls or self.base)(tools=list(tools), model=Scripted(*replies), **options)

    def ask(self, agent, task="How many?"):
        return str(self._ask(agent, task))


@pytest.fixture(params=ROUTES)
def route(request):
    return Route(request.param)


@pytest.fixture(params=["stock", "run"])
def stateful(request):
    return Route(request.param)


@tool
def shout(text: str) -> str:
    """Makes text loud.

    Args:
        text: What to say.
    """
    return text.upper()


def test_step_callbacks_see_each_step_and_may_change_it(route):
    seen = []

    def note(step, agent):
        seen.append((step.step_number, step.token_usage.input_tokens, len(agent.memory.steps)))
        step.observations = "Changed by a callback."

    agent = route.make(*TWO_STEPS, step_callbacks=[note])
    assert route.ask(agent) == "42"
    assert seen == [(1, 10, 1), (2, 10, 2)]
    assert "Changed by a callback." in agent.model.calls[1][-1]


def test_callbacks_by_kind_of_step_with_planning(route):
    seen = []
    callbacks = dict.fromkeys([PlanningStep, ActionStep, FinalAnswerStep], lambda s: seen.append(s))
    agent = route.make("A plan.", *TWO_STEPS, planning_interval=5, step_callbacks=callbacks)
    assert route.ask(agent) == "42"
    assert list(map(type, seen)) == [PlanningStep, ActionStep, ActionStep, FinalAnswerStep]
    assert "A plan." in seen[0].plan
    assert seen[1].tool_calls[0].name == "python_interpreter"
    assert seen[2].is_final_answer


def test_final_answer_checks_send_an_answer_back_until_it_passes(route):
    seen = []

    def is_even(answer, memory, agent):
        seen.append(answer)
        return answer % 2 == 0

    agent = route.make(*map(final, ["1 + 0", "1 + 2", "1 + 3"]), final_answer_checks=[is_even])
    assert (route.ask(agent), seen) == ("4", [1, 3, 4])
    assert "is_even failed" in agent.model.calls[1][-1]


def test_max_steps(route):
    agent = route.make(code("print(1)"), code("print(2)"), "42", max_steps=2)
    assert (route.ask(agent), len(agent.model.calls)) == ("42", 3)


@pytest.mark.parametrize(("level", "shown"), [(LogLevel.INFO, True), (LogLevel.OFF, False)])
def test_verbosity(route, capsys, level, shown):
    route.ask(route.make(code("print('ab' * 2)"), final("6 * 7"), verbosity_level=level))
    printed = capsys.readouterr().out
    assert [text in printed for text in ("Step 2", "abab", "Final answer: 42")] == [shown] * 3


def test_a_subclass_overrides_methods(route):
    class Mine(route.base):
        def initialize_system_prompt(self):
            return f"{super().initialize_system_prompt()}\nMy rule."

        def write_memory_to_messages(self, summary_mode=False):
            reminder = smolagents.ChatMessage("user", [{"type": "text", "text": "Reminder."}])
            return [*super().write_memory_to_messages(summary_mode), reminder]

        def provide_final_answer(self, task):
            return smolagents.ChatMessage("assistant", "17")

        def run(self, task):
            return super().run(f"{task} Be exact.")

    agent = route.make(code("print(1)"), cls=Mine, max_steps=1)
    assert route.ask(agent) == "17"
    [(system, task, reminder)] = agent.model.calls
    assert (system[-8:], task[-9:], reminder) == ("My rule.", "Be exact.", "Reminder.")


def test_tools_can_be_added_and_removed(route):
    name = "whisper" if route.base is CodeAgent else "wayback"
    agent = route.make(code(f"{name}('a')"), final("shout('a')"))
    agent.tools.setdefault(name, shout)
    del agent.tools[name]
    agent.tools["shout"] = shout
    assert route.ask(agent) == "A"
    system, *_, feedback = agent.model.calls[1]
    assert ("Makes text loud" in system, f"{name}(" in system) == (True, False)
    assert name in feedback
    assert "not defined" in feedback or "Forbidden" in feedback


def test_the_system_prompt_of_one_agent_can_be_extended(route):
    changed, other = route.make(final("6 * 7")), route.make(final("6 * 7"))
    changed.prompt_templates["system_prompt"] += "My rule."
    route.ask(changed), route.ask(other)
    assert ["My rule." in agent.model.calls[0][0] for agent in (changed, other)] == [True, False]
    assert EMPTY_PROMPT_TEMPLATES["system_prompt"] == ""


def test_smolagents_own_templates_can_be_passed(route):
    templates = CodeAgent([], Scripted("")).prompt_templates
    agent = route.make(
        "A plan.",
        code("print(shout('a'))"),
        "Another plan.",
        code("print(2)"),
        "42",
        tools=[shout],
        prompt_templates=templates,
        planning_interval=1,
        max_steps=2,
        instructions="My rule.",
    )
    assert route.ask(agent) == "42"
    assert all(text in agent.model.calls[1][0] for text in ("def shout(", "My rule.", "```python"))
    assert "Facts survey" in agent.model.calls[0][-1]


def test_an_own_final_answer_tool_is_called(route):
    class Doubled(FinalAnswerTool):
        def forward(self, answer):
            return 2 * answer

    assert route.ask(route.make(final("3 * 7"), tools=[Doubled()])) == "42"


def test_max_print_outputs_length_and_imports(route):
    agent = route.make(
        code("import numpy\nprint('x' * 5000)"),
        final("int(numpy.prod([6, 7]))"),
        max_print_outputs_length=300,
        additional_authorized_imports=["numpy"],
    )
    assert route.ask(agent) == "42"
    assert len(agent.model.calls[1][-1]) < 600


def test_a_callback_can_interrupt_and_the_next_question_runs(route):
    steps = []

    def stop_once(step, agent):
        steps.append(step)
        if len(steps) == 1:
            agent.interrupt()

    agent = route.make(code("print(1)"), final("6 * 7"), step_callbacks=[stop_once])
    with pytest.raises(AgentError, match="interrupted"):
        route.ask(agent)
    assert (len(steps), len(agent.model.calls), route.ask(agent)) == (1, 1, "42")


def test_a_full_result_has_the_state_and_the_tokens(stateful):
    agent = stateful.make(*TWO_STEPS, code("print(1)"), "42", return_full_result=True)
    done, cut = agent.run("How many?"), agent.run("How many?", max_steps=1)
    assert (done.output, done.state, done.token_usage.input_tokens) == (42, "success", 20)
    assert (cut.output, cut.state, cut.token_usage.input_tokens) == ("42", "max_steps_error", 20)
    assert len(json.loads(json.dumps(done.dict()))["steps"]) == 3
    assert agent.monitor.get_total_token_counts().input_tokens == 20


def test_replay_to_dict_and_visualize_after_a_run(stateful, capsys):
    agent = stateful.make(*TWO_STEPS, tools=[shout], verbosity_level=LogLevel.ERROR)
    agent.run("How many?")
    agent.replay(detailed=True)
    agent.visualize()
    assert "final_answer(n * 7)" in capsys.readouterr().out
    described = json.loads(json.dumps(agent.to_dict()))
    assert {"shout", "final_answer"} <= {each["name"] for each in described["tools"]}
    assert agent.memory.return_full_code().endswith("final_answer(n * 7)")


def test_steps_can_be_taken_one_by_one(stateful):
    agent = stateful.make(*TWO_STEPS)
    agent.python_executor.send_tools(agent.tools)
    agent.memory.steps.append(TaskStep("How many?"))
    outputs = []
    for number in (1, 2):
        outputs.append(agent.step(step := ActionStep(number, Timing(0))))
        agent.memory.steps.append(step)
    assert [each.is_final_answer for each in outputs] == [False, True]
    assert outputs[1].output == 42


def test_a_streamed_run(stateful):
    events = list(stateful.make(*TWO_STEPS).run("How many?", stream=True))
    kinds = ["ToolCall", "ActionOutput", "ActionStep"] * 2 + ["FinalAnswerStep"]
    assert [type(event).__name__ for event in events] == kinds


class TestOnlyOurs:
    def helper(self, *replies):
        model = Scripted(*replies)
        return CodeAgent([], model, name="helper", description="Helps.", verbosity_level=-1)

    def test_replay_prints_although_the_agent_is_silent(self, capsys):
        agent = GaiaAgent(model=Scripted(*TWO_STEPS))
        agent.run("How many?")
        assert capsys.readouterr().out == ""
        agent.replay()
        assert "final_answer(n * 7)" in capsys.readouterr().out

    def test_a_managed_agents_tokens_are_counted(self):
        call = final("helper(task='How many?').split()[-1]")
        agent = GaiaAgent(model=Scripted(call), managed_agents=[self.helper(*TWO_STEPS * 2)])
        answer = agent.answer("How many?")
        assert (answer.final, answer.input_tokens, answer.steps[0].input_tokens) == ("42", 30, 30)
        assert agent.run("How many?", return_full_result=True).token_usage.input_tokens == 30

    def test_a_managed_agent_without_credit_ends_the_question(self):
        helper = self.helper(ModelUnavailableError("No credit."))
        agent = GaiaAgent(model=Scripted(final("helper(task='Hi')")), managed_agents=[helper])
        with pytest.raises(ModelUnavailableError, match="No credit"):
            agent("How many?")

    def test_threads_share_nothing_through_a_managed_agent(self):
        together = threading.Barrier(4, timeout=60)

        def reply(texts):
            together.wait()
            number = texts[1].partition("#")[2][0]
            return code(f"n = {number}") if len(texts) == 2 else final("n")

        manager = Scripted(lambda texts: final(f"helper(task={texts[1]!r}).split()[-1]"))
        agent = GaiaAgent(model=manager, managed_agents=[self.helper(reply)])
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(agent, [f"Say #{n}" for n in range(4)])) == list("0123")

    def test_interrupt_stops_every_question_under_way(self):
        started, cancel = threading.Barrier(3, timeout=60), threading.Event()
        model = Scripted(lambda texts: (started.wait(), code("while True: pass"))[1])
        agent = GaiaAgent(AgentConfig(step_timeout=600), model=model)
        with ThreadPoolExecutor(2) as pool:
            futures = [pool.submit(agent.answer, "What?", cancel=cancel) for _ in range(2)]
            started.wait()
            agent.interrupt()
        assert all(isinstance(future.exception(), CancelledError) for future in futures)
        assert not cancel.is_set()

    def test_a_call_sees_nothing_of_an_earlier_run(self):
        agent = GaiaAgent(model=Scripted(final("n"), final("['n' in dir(), mine]")))
        agent.state["mine"] = 1
        agent.run("Which?", additional_args={"n": 5})
        assert agent.answer("Which ones?").raw == [False, 1]
        assert len(agent.memory.steps) == 2

    def test_a_tool_that_wraps_a_built_in_one_reads_the_attempts_files(self, tmp_path):
        agent = GaiaAgent(model=Scripted(final("read_loudly('a.txt')")))
        read_file = agent.tools["read_file"]

        @tool
        def read_loudly(path: str) -> str:
            """Reads a file.

            Args:
                path: The file.
            """
            return read_file(path).upper()

        agent.tools["read_loudly"] = read_loudly
        (tmp_path / "a.txt").write_text("petrel", encoding="utf-8")
        assert agent("Which bird?", file="a.txt") == "PETREL"

    def test_an_answer_that_a_users_check_refused_is_never_the_fallback(self):
        model = Scripted(final(41), final("'UNKNOWN'"))
        checks = [lambda answer, memory, agent: answer != 41]
        assert GaiaAgent(model=model, final_answer_checks=checks)("How many?") == "UNKNOWN"

    def test_a_relative_prompt_survives_a_change_of_folder(self, tmp_path, monkeypatch):
        Path("mine.yaml").write_text("system: Be brief.", encoding="utf-8")
        agent = GaiaAgent(AgentConfig(prompt="mine.yaml"), model=Scripted(final("6 * 7")))
        monkeypatch.chdir(tmp_path.parent)
        assert (agent("How many?"), agent.model.calls[0][0]) == ("42", "Be brief.")

    @pytest.mark.parametrize(
        "option",
        [
            {"executor": object()},
            {"executor_type": "docker"},
            {"executor_kwargs": {"timeout_seconds": 1}},
            {"code_block_tags": ("<a>", "</a>")},
            {"use_structured_outputs_internally": True},
            {"stream_outputs": True},
            {"add_base_tools": True},
            {"provide_run_summary": True},
            {"additional_authorized_imports": ["no_such_package"]},
        ],
    )
    def test_an_option_that_cannot_be_honoured_is_refused_by_name(self, option):
        with pytest.raises(InputError, match=next(iter(option))):
            GaiaAgent(model=Scripted(""), **option)

    def test_every_option_at_its_default_is_taken(self):
        signatures = map(inspect.signature, (CodeAgent, smolagents.MultiStepAgent))
        options = {
            name: parameter.default
            for signature in signatures
            for name, parameter in signature.parameters.items()
            if parameter.default is not parameter.empty
        }
        assert GaiaAgent(model=Scripted(final("6 * 7")), **options)("How many?") == "42"


def test_the_private_names_that_we_rely_on_exist():
    stock = CodeAgent([], Scripted(""))
    names = {
        "_run_stream",
        "_step_stream",
        "_validate_final_answer",
        "_generate_planning_step",
        "_handle_max_steps_reached",
        "_finalize_step",
    }
    missing = {name for name in {*names, "_setup_step_callbacks"} if not hasattr(stock, name)}
    missing |= {"_callbacks"} - vars(stock.step_callbacks).keys()
    assert missing == set()
    for name in names:
        ours, theirs = (inspect.signature(getattr(cls, name)) for cls in (Loop, CodeAgent))
        assert list(ours.parameters) == list(theirs.parameters), name
    overridden = {name for name in vars(Loop) if name[:2] != "__" and hasattr(CodeAgent, name)}
    assert {name for name in overridden if name[0] == "_"} - {"_abc_impl"} == names


def test_the_examples_in_the_manual_run(provider, monkeypatch, capsys):
    monkeypatch.setenv("GAIA_AGENT_MODEL", "test")
    monkeypatch.setenv("GAIA_AGENT_BASE_URL", provider.url)
    monkeypatch.setenv("GAIA_AGENT_FORMAT_PASS", "never")
    provider.script(
        final("6 * 7"),
        final("'one two three four five six seven'.title()"),
        final("'Seven'.lower()"),
        final("count_letters('Mississippi', 's')"),
        final("6 * 7"),
    )
    page = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    examples = [block.partition("\n```")[0] for block in page.split("```python\n")[1:]]
    Path("examples.py").write_text("\n".join(examples), encoding="utf-8")
    runpy.run_path("examples.py", run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "Step 1: 10 tokens in",
        "42",
        "seven",
        "4",
        "42",
    ]
    systems = [request["messages"][0]["content"] for request in provider.requests]
    assert "Give at most five words" in provider.requests[2]["messages"][-1]["content"]
    assert ("count_letters(" in systems[3], "wayback(" in systems[3]) == (True, False)
    assert systems[4].endswith("Prefer official sources to Wikipedia.")
