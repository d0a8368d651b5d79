import gc
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from smolagents import CodeAgent, tool

from agent import AgentConfig, CancelledError, GaiaAgent, ModelError, ModelUnavailableError
from tests.helpers import Scripted, code, eventually, final, is_alive
from tools import InputError


def agent(*replies, tools=(), **settings):
    return GaiaAgent(AgentConfig(**settings), model=Scripted(*replies), tools=tools)


def test_the_stages_run_in_order():
    solver = agent(final("f'FINAL ANSWER: \"Of 52 lambs, {1000 + 47:,} survived\"'"), "1,047")
    answer = solver.answer("How many lambs survived?", task_id="t1")
    assert isinstance(solver, CodeAgent)
    assert answer.raw == 'FINAL ANSWER: "Of 52 lambs, 1,047 survived"'
    assert answer.stripped == "Of 52 lambs, 1,047 survived"
    assert (answer.formatted, answer.final) == ("1,047", "1047")
    assert (answer.input_tokens, answer.output_tokens, answer.task_id) == (20, 4, "t1")
    assert [step.number for step in answer.steps] == [1]


@pytest.mark.parametrize(
    ("question", "value", "expected"),
    [
        ("Which of x, y and z are set?", "['x', 'y']", "x, y"),
        ("What is half of six?", "6 / 2", "3"),
        ("Is it open?", "False", "No"),
        ("Who?", "'I could not find it'", "UNKNOWN"),
        ("Who?", "None", "UNKNOWN"),
    ],
)
def test_calling_returns_plain_text(question, value, expected):
    answer = agent(final(value))(question)
    assert (type(answer), answer) == (str, expected)


@pytest.mark.parametrize(
    ("settings", "calls", "expected"),
    [
        ({}, 1, "3"),
        ({"format_pass": "always"}, 2, "3"),
        ({"format_pass": "never"}, 1, "3"),
        ({"postprocess": False}, 1, "3.0"),
    ],
)
def test_post_processing_settings(settings, calls, expected):
    solver = agent(final("6 / 2"), "3", **settings)
    assert solver("What is half of six?") == expected
    assert len(solver.model.calls) == calls


def test_nothing_passes_to_the_next_question():
    solver = agent(
        code("import math\nmath.pi = 3\nsecret = open('left.txt', 'w')\nfinal_answer(given)"),
        code(
            "import math, os\n"
            "final_answer(['secret' in dir(), 'given' in dir(), math.pi == 3, bool(os.listdir())])"
        ),
    )
    assert solver("First?", {"given": "yes"}) == "yes"
    assert solver.answer("Second?").raw == [False] * 4
    assert "First?" not in "".join(solver.model.calls[-1])


@pytest.mark.slow
def test_threads_share_an_instance():
    def reply(texts):
        return code(f"n = {texts[1].split()[-1]}") if len(texts) == 2 else final("n")

    solver = agent(reply)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(solver.answer, [f"Repeat {n}" for n in range(24)]))
    assert [answer.final for answer in answers] == [str(n) for n in range(24)]
    assert {answer.input_tokens for answer in answers} == {20}


def test_an_attempt_leaves_no_process_and_no_folder():
    agent(code("final_answer(1 + 1)"))("How many?")  # This may start the fork server, which stays.
    before = set(psutil.Process().children(recursive=True))
    folder = agent(code("import os\nfinal_answer(os.getcwd())")).answer("Where?").raw
    assert not Path(folder).exists()
    assert set(psutil.Process().children(recursive=True)) == before


def test_an_agent_that_is_dropped_after_run_leaves_no_process_and_no_folder():
    solver = agent(code("import os\nfinal_answer([os.getpid(), os.getcwd()])"))
    pid, folder = solver.run("Where?")
    assert is_alive(pid)
    del solver
    eventually(lambda: gc.collect() >= 0 and not is_alive(pid) and not Path(folder).exists())


def test_an_answer_that_was_assigned_to_final_answer():
    assert agent(code("final_answer = 3 * 4"), final("final_answer"))("How many?") == "12"


def test_run_stays_stateful():
    with agent(code("n = 20\nfinal_answer(n + 1)"), final("n + 2.0")) as solver:
        assert (solver.run("One more?"), solver.run("Two more?", reset=False)) == (21, 22.0)


def test_it_works_as_a_managed_agent():
    helper = GaiaAgent(model=Scripted(final("n / 2")), name="helper", description="Halves.")
    call = final("helper(task='What is half of n?', additional_args={'n': 6})")
    assert (
        CodeAgent([], Scripted(call), managed_agents=[helper], verbosity_level=0).run("Ask.") == "3"
    )
    assert GaiaAgent(model=Scripted(call), managed_agents=[helper])("Ask.") == "3"


@tool
def shout(text: str) -> str:
    """Makes text loud.

    Args:
        text: What to say.
    """
    if text == "pay":
        raise ModelUnavailableError("No credit.")
    return text.upper()


@pytest.mark.parametrize("prompt", ["full", "compact"])
def test_the_prompt_starts_the_same_and_names_only_what_exists(prompt, tmp_path):
    (tmp_path / "a.txt").write_text("note", encoding="utf-8")
    solver = agent(final("shout('a')"), tools=[shout], prompt=prompt)
    assert solver("One?") == solver("Two?", file=tmp_path / "a.txt") == "A"
    first, second = (call[0] for call in solver.model.calls)
    assert first == second
    named = set(re.findall(r"(?<![.\w])([a-z]+_[a-z_]+|shout)\(", first))
    assert {"shout", "read_file", "final_answer"} <= named
    exist = agent(final(f"all(map(callable, [{', '.join(named)}]))"), tools=[shout])
    assert exist("Do they exist?") == "Yes"


def test_a_prompt_file_changes_only_what_it_names(tmp_path):
    (tmp_path / "mine.yaml").write_text("system: Be brief.", encoding="utf-8")
    solver = agent(final("1 + 1"), prompt="mine.yaml")
    solver("Two?")
    assert solver.model.calls == [["Be brief.", "Two?"]]


def test_an_attachment_is_a_copy_under_a_neutral_name(tmp_path):
    file = tmp_path / "gaia-benchmark" / "0f8fad5b-d9cb-469f-a165-70867728950e.csv"
    file.parent.mkdir()
    file.write_text("n\n4\n5\n", encoding="utf-8")
    solver = agent(
        code(
            "import os\nprint(os.getcwd(), read_file('attachment.csv'))\n"
            "os.remove('attachment.csv')"
        ),
        final("4 + 5"),
    )
    assert solver("What is the sum?", file=file) == "9"
    assert "| 4 |" in solver.model.calls[0][1]
    assert not re.search("gaia|0f8fad5b", "".join(solver.model.calls[-1]), re.IGNORECASE)
    assert file.exists()


def test_records_in_json_are_also_a_table(tmp_path):
    (tmp_path / "a.json").write_text(
        '{"site": "Holm", "days": [{"mm": 4}, {"mm": 5}]}', encoding="utf-8"
    )
    solver = agent(final("[data['site'], df.mm.sum()]"))
    assert solver("What?", file="a.json") == "Holm, 9"
    assert '{"site": "Holm"}\n| mm |' in solver.model.calls[0][1]


@pytest.mark.parametrize(
    ("question", "ran"),
    [
        ("What does it print?", True),
        ("Is it safe?", False),
        ("Do not run it. What does it print?", False),
    ],
)
def test_a_program_is_run_only_when_its_output_is_asked_for(tmp_path, question, ran):
    (tmp_path / "a.py").write_text("print(111 * 111)", encoding="utf-8")
    solver = agent(final("1 == 1"))
    solver(question, file="a.py")
    assert ("12321" in solver.model.calls[0][1]) == ran


def test_a_program_in_the_question_is_run_too():
    solver = agent(final(12321))
    assert solver.answer(f"What does this print?\n{code('print(111 * 111)')}").flags == []
    assert "12321" in solver.model.calls[0][1]


def test_a_preview_that_fails_does_not_fail_the_task(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04 cut off")
    solver = agent(final("1 + 1"))
    answer = solver.answer("Two?", file=tmp_path / "a.xlsx")
    assert (answer.final, answer.flags) == ("2", ["preview_failed"])
    assert "damaged" in solver.model.calls[0][1]


def test_bad_input_is_refused_before_the_model_is_called():
    solver = agent(final(1))
    with pytest.raises(InputError, match="empty"):
        solver("  ")
    with pytest.raises(InputError, match=r"missing\.csv"):
        solver("What?", file="missing.csv")
    assert solver.model.calls == []


def test_the_model_hears_what_went_wrong():
    solver = agent(
        "Let me think.",
        code("raise ValueError('x' * 200_000)"),
        code("while True: pass"),
        final("1 + 1"),
        step_timeout=1,
    )
    seen = []
    assert solver.answer("Two?", on_step=seen.append).steps == seen
    no_code, long_error, timeout = solver.model.calls[-1][3::2]
    assert "no code" in no_code
    assert "ValueError" in long_error
    assert len(long_error) < 6000
    assert "variables and imports are gone" in timeout


def test_a_failure_carries_the_steps_so_far():
    with pytest.raises(ModelError, match="down") as raised:
        agent(code("print(1)"), OSError("down"))("What?")
    assert [step.observation for step in raised.value.steps] == ["1"]
    assert raised.value.input_tokens == 10


def test_no_credit_inside_a_tool_ends_the_attempt():
    solver = agent(
        code("try:\n    shout('pay')\nexcept Exception:\n    final_answer('guess')"), tools=[shout]
    )
    with pytest.raises(ModelUnavailableError) as raised:
        solver("What?")
    assert len(raised.value.steps) == len(solver.model.calls) == 1


def test_cancelling_stops_running_code():
    cancel = threading.Event()
    solver = agent(
        lambda texts: threading.Timer(0.2, cancel.set).start() or code("while True: pass")
    )
    with pytest.raises(CancelledError):
        solver.answer("What?", cancel=cancel)


class TestStepLimit:
    @pytest.mark.parametrize("last", [final("n"), "FINAL ANSWER: 42", "42"])
    def test_the_best_answer_is_asked_for_once_under_the_same_rules(self, last):
        solver = agent(code("n = 42"), code("print(n)"), last, max_steps=2)
        answer = solver.answer("How many?")
        assert (answer.final, answer.stopped_by, len(answer.steps)) == ("42", "max_steps", 3)
        assert solver.model.calls[2][0] == solver.model.calls[0][0]
        assert "No steps are left" in solver.model.calls[2][-1]

    @pytest.mark.parametrize(
        ("first", "last", "expected"),
        [
            ("", "My best answer is St. Ives, but let me check.\n" + code("n = 1"), "St. Ives"),
            ("The answer is Bath.", "Answer: **Ely**\n" + code("final_answer(n)"), "Ely"),
            ("So far the answer is probably Ely. Next, the map.", code("print(2)"), "Ely"),
            ("", "The answer is Ely. I will check it.", "Ely"),
            ("", code("print('Answer:', 'E' + 'ly')"), "Ely"),
            ("The answer is:\n\nEly", code("print(2)"), "Ely"),
            ("Form of the answer: One word", code("print(2)"), "UNKNOWN"),
            ("The answer is unclear.", code("print(2)"), "UNKNOWN"),
            ("The answer is in the table.", code("print(2)"), "UNKNOWN"),
        ],
    )
    def test_an_answer_that_was_only_stated_is_used_at_the_limit(self, first, last, expected):
        solver = agent(f"{first}\n{code('print(1)')}", last, max_steps=1)
        assert solver("Which town?") == expected

    @pytest.mark.parametrize("last", [code("print(2)"), "Let me look at the file again."])
    def test_more_work_is_not_an_answer(self, last):
        assert agent(code("print(1)"), last, max_steps=1)("How many?") == "UNKNOWN"

    def test_a_failure_is_not_an_answer(self):
        with pytest.raises(ModelError):
            agent(code("print(1)"), OSError("down"), max_steps=1)("How many?")


class TestSendingBack:
    QUESTION = "How many is six times seven?"

    def test_a_better_answer_wins(self):
        solver = agent(final(41), final("6 * 7"))
        answer = solver.answer(self.QUESTION)
        assert (answer.final, answer.flags) == ("42", ["sent_back"])
        assert "not in the question or in any output" in solver.model.calls[1][-1]

    @pytest.mark.parametrize(("second", "expected"), [(final(41), "41"), (final(43), "43")])
    def test_it_happens_at_most_once(self, second, expected):
        solver = agent(final(41), second)
        assert solver(self.QUESTION) == expected
        assert len(solver.model.calls) == 2

    @pytest.mark.parametrize(
        "later",
        [final("'UNKNOWN'"), final(None), final([1, 2]), code("1 / 0"), "Hm.", OSError("down")],
    )
    def test_the_first_is_kept_if_nothing_better_comes(self, later):
        assert agent(final(41), later, max_steps=2)(self.QUESTION) == "41"

    @pytest.mark.parametrize("prompt", ["full", "compact"])
    def test_the_prompts_own_words_are_no_evidence(self, prompt):
        assert agent(final("'Yes'"), final("91 % 7 != 0"), prompt=prompt)("Is 91 prime?") == "No"

    def test_it_can_be_turned_off(self):
        assert agent(final(41), final(42), answer_checks=False)(self.QUESTION) == "41"
