"""History, limits and planning."""

import re
from itertools import pairwise

import pytest
from smolagents import CodeAgent

from agent import AgentConfig, GaiaAgent, ModelError
from tests.helpers import Http, Scripted, code, completion, final, refusal

TWELVE_STEPS = [code(f"v{n} = 'step {n} ' * 2150\nprint(v{n}[:15_000])") for n in range(11)]
TWELVE_STEPS.append(final("len(v0)"))


def agent(*replies, **settings):
    return GaiaAgent(AgentConfig(**settings), model=Scripted(*replies))


def sent(model):
    return sum(len(text) for call in model.calls for text in call)


class TestHistory:
    def test_half_the_characters_of_a_stock_agent(self):
        ours, stock = agent(*TWELVE_STEPS), Scripted(*TWELVE_STEPS)
        assert ours("How long?") == str(CodeAgent([], stock, verbosity_level=-1).run("How long?"))
        assert len(ours.model.calls) == len(stock.calls) == 12
        assert sent(ours.model) <= sent(stock) / 2

    def test_old_output_is_shortened_in_a_few_moves(self):
        solver = agent(*TWELVE_STEPS)
        answer = solver.answer("How long?")
        calls = solver.model.calls
        moves = sum(after[: len(before)] != before for before, after in pairwise(calls))
        assert 1 <= moves <= 3
        assert "Your variables still hold it all" in calls[-1][3]
        assert len(calls[-1][3]) < 700 < 9000 < len(calls[-1][-1])
        assert len(answer.steps[0].observation) > 9000  # The trace keeps what the model first saw.

    @pytest.mark.parametrize(
        ("first", "later", "is_held"),
        [
            ("a = 'x' * 9000\nprint('A:', a[:8000])", "pass", True),
            ("print('x' * 9000)", "pass", False),
            ("a = 'x'\nprint(a, a * 9000)", "pass", False),
            ("a = 'x' * 9000\nprint(a)", "a = 1", False),
            ("a = 'x' * 9000\nprint(a)\ndel a", "pass", False),
            ("for n in 'xy':\n    a = n * 4500\n    print(a)", "pass", False),
            ("a = 'x' * 9000\nprint(a)", "import os\nos._exit(1)", False),
        ],
    )
    def test_a_stub_says_that_variables_hold_the_output_only_if_they_do(
        self, first, later, is_held
    ):
        solver = agent(code(first), code(later), *TWELVE_STEPS[:6], TWELVE_STEPS[-1])
        solver("How long?")
        stub = solver.model.calls[-1][3]
        assert len(stub) < 700
        assert ("still hold it all: a." in stub, "Run the code again" in stub) == (
            is_held,
            not is_held,
        )


class TestSizes:
    @pytest.mark.parametrize(
        ("context", "own", "observed", "whole"),
        [
            (None, "", 10_000, False),
            (200_000, "", 24_000, True),
            (200_000, "observation_chars: 3000\npreview_chars: 500", 3000, False),
            (200_000, "observation_chars: 40000", 40_000, True),
        ],
    )
    def test_they_follow_the_context_unless_the_prompt_sets_them(
        self, tmp_path, context, own, observed, whole
    ):
        (tmp_path / "mine.yaml").write_text(f"no_code: Write code.\n{own}", encoding="utf-8")
        (tmp_path / "a.txt").write_text("A line of text.\n" * 600 + "The end.", encoding="utf-8")
        steps = code("print('x' * 50_000)"), final("6 * 7")
        solver = agent(*steps, context_tokens=context, prompt="mine.yaml")
        solver("How many?", file="a.txt")
        _, task, _, observation = solver.model.calls[1]
        assert observed <= len(observation) < observed + 200
        assert ("The end." in task) == whole

    def test_the_history_stays_near_50_000_tokens(self):
        step = f"{'Some thought. ' * 600}\n{code('print(str(1 / 7) * 1000)')}"
        solver = agent(*[step] * 39, final("6 * 7"), context_tokens=1_000_000)
        assert solver.answer("How many?").stopped_by == "final_answer"
        calls = solver.model.calls
        assert 100_000 < max(sum(map(len, call[2:])) for call in calls) <= 150_000
        assert sum(after[: len(before)] != before for before, after in pairwise(calls)) < 13


class TestContext:
    REFUSALS = (
        "maximum context length is {limit} tokens. However, you requested {sent} tokens",
        "the request ({sent} tokens) exceeds the available context size ({limit} tokens)",
        "Request too large for org_01 on tokens per minute: Limit {limit:,}, Requested {sent:,}",
        "`inputs` tokens + `max_new_tokens` must be <= {limit}. Given: {sent} and 1024",
        "The decoder prompt (length {sent}) is longer than the maximum model length of {limit}.",
        "input length and `max_tokens` exceed context limit: {sent} + 1024 > {limit}",
        "Please reduce the length of the messages. Request 20261225, for 4096 tokens.",
    )

    def server(self, provider, limit, wording, status=400):
        """It takes `limit` tokens of four characters."""
        steps, refused = list(TWELVE_STEPS), []

        def reply(request):
            tokens = sum(len(entry["content"]) for entry in request["messages"]) // 4
            if tokens <= limit:
                return steps.pop(0)
            refused.append(tokens)
            return refusal(status, wording.format(limit=limit, sent=tokens))

        provider.script(reply)
        return refused

    @pytest.mark.parametrize(
        ("limit", "wording", "status"),
        [
            (2000, REFUSALS[0], 400),
            (1000, REFUSALS[1], 400),
            (8000, REFUSALS[2], 413),
            (8000, REFUSALS[2], 429),
            *[(6000, wording, 400) for wording in REFUSALS[3:]],
            (6000, "Payload Too Large", 413),
        ],
    )
    def test_it_recovers_from_a_refusal(self, provider, limit, wording, status):
        refused = self.server(provider, limit, wording, status)
        assert GaiaAgent(AgentConfig(model="m", base_url=provider.url))("How long?") == "15050"
        assert len(refused) == 1
        assert all("How long?" in each["messages"][1]["content"] for each in provider.requests)

    @pytest.mark.parametrize("source", ["listed", "set"])
    def test_a_known_context_is_never_passed(self, provider, source):
        refused = self.server(provider, 2000, self.REFUSALS[0])
        if source == "listed":
            provider.listing = {"data": [{"id": "m", "max_model_len": 2000}]}
        known = {"context_tokens": 2000} if source == "set" else {}
        config = AgentConfig(model="m", base_url=provider.url, **known)
        assert GaiaAgent(config)("How long?") == "15050"
        assert refused == []
        assert re.search(r"first \d+ steps are left out", str(provider.requests[-1]))

    def test_it_says_when_nothing_fits(self, provider):
        provider.script(Http(413))
        with pytest.raises(ModelError, match="cannot fit"):
            GaiaAgent(AgentConfig(model="m", base_url=provider.url))("How long?")
        assert len(provider.requests) == 2

    def test_someone_elses_model_recovers_too(self):
        solver = agent(*TWELVE_STEPS[:2], OSError("prompt is too long"), final("len(v0)"))
        assert solver("How long?") == "15050"


class TestLimits:
    def test_tokens(self):
        solver = agent(code("n = 6"), code("n *= 7"), final("n"), token_limit=20)
        answer = solver.answer("How many?")
        assert (answer.final, answer.stopped_by, len(answer.steps)) == ("42", "token_limit", 3)
        assert "best answer" in solver.model.calls[2][-1]

    def test_time_stops_the_tools_and_keeps_the_variables(self, internet):
        internet.serve("a.example/slow", Http(body="x" * 10_000, drip=0.05))
        solver = agent(code("n = 42\nvisit_page('a.example/slow')"), final("n"), time_limit=2)
        answer = solver.answer("How many?")
        assert (answer.final, answer.stopped_by) == ("42", "time_limit")
        assert "time for this question is up" in answer.steps[0].error

    def test_the_last_step_may_still_use_a_tool(self):
        steps = code("import time\nopen('n.txt', 'w').write('7')\ntime.sleep(2)")
        answer = agent(steps, final("read_file('n.txt')"), time_limit=2).answer("How many?")
        assert (answer.final, answer.stopped_by) == ("7", "time_limit")

    def test_each_call_of_run_has_the_limits_too(self):
        solver = agent(*[code("n = 6"), final("n")] * 2, token_limit=5)
        for _ in range(2):
            assert (solver.run("How many?"), solver.stopped_by) == (6, "token_limit")

    def test_time_that_runs_out_before_the_first_step(self, tmp_path):
        (tmp_path / "a.csv").write_text("n\n1\n", encoding="utf-8")
        answer = agent(final("6 * 7"), time_limit=0.001).answer("How many?", file="a.csv")
        assert (answer.final, answer.stopped_by) == ("42", "time_limit")


def test_the_model_is_told_when_it_repeats_a_failure():
    steps = ["read_file('a')", "1 / 0", "text = read_file('a')", "read_file('b')"]
    answer = agent(*map(code, steps), final("1 + 1")).answer("Two?")
    told = ["failed twice" in step.error for step in answer.steps[:4]]
    assert told == [False, False, True, False]
    assert (answer.tool_use.calls, answer.tool_use.failures) == (3, 3)


@pytest.mark.parametrize(("prompt", "told"), [("full", [5, 4, 3, 2, 1]), ("compact", [])])
def test_the_model_is_told_when_few_steps_are_left(prompt, told):
    solver = agent(code("pass"), prompt=prompt)
    solver("How many?")
    last = [call[-1] for call in solver.model.calls]
    assert [int(n) for text in last for n in re.findall(r"Steps left: (\d+)", text)] == told
    assert len(last) == 41


@pytest.mark.parametrize(
    ("reply", "is_run"),
    [
        ("```python\nn = 4\nn += 1", False),
        ("<code>\nn = 4", False),
        ("FINAL ANSWER: 4", False),
        (f"{code('n = 4')}\nNow I wait for the", True),
    ],
)
def test_code_that_the_token_cap_cut_off_is_not_run(provider, reply, is_run):
    cut = completion(reply)
    cut["choices"][0]["finish_reason"] = "length"
    provider.script(Http(body=cut), final("'n' in dir()"))
    answer = GaiaAgent(AgentConfig(model="m", base_url=provider.url)).answer("Is it set?")
    assert (answer.raw, "cut off" in str(answer.steps[0].error)) == (is_run, not is_run)


def test_planning():
    steps = [code("n = 6"), code("n *= 7")]
    solver = agent(f"Plan A.\n{final(0)}", *steps, "Plan B.", final("n"), planning_interval=2)
    answer = solver.answer("How many?")
    assert (answer.final, answer.input_tokens) == ("42", 50)
    assert [step.plan for step in answer.steps] == ["Plan A.", None, "Plan B."]
    assert sum(step.input_tokens for step in answer.steps) == 50
    *_, planning, last = solver.model.calls
    assert "take stock" in planning[-1]
    assert last[:-2] == planning
    assert last[-2] == "Plan B."
