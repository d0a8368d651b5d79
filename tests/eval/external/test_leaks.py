"""What someone else's agent must not get, and what must not be stored from it."""

import json
from pathlib import Path

import pytest

from agent import AgentConfig
from eval import evaluate
from eval.base.user_code import UserCode
from eval.external.environment import variables_for
from tests.eval.external.running import solve, write
from tests.helpers import cli, write_tasks


def stored():
    return "".join(file.read_text("utf-8") for file in Path("run").rglob("*.json*"))


def test_the_agent_is_given_no_reference_and_no_path_to_one():
    write("mine.py", """
        import os, sys
        def answer(question, file):
            return [question, os.listdir(os.path.dirname(file)), sys.argv, dict(os.environ)]
    """)  # fmt: skip
    write("set/notes.txt", "Oslo")
    write("set/metadata.jsonl", "secret-reference")
    _, [result] = solve("mine.py:answer", "Q", file=Path("set/notes.txt"), postprocess=False)
    assert result.raw[:2] == ["Q", ["notes.txt"]]
    assert "secret-reference" not in result.answer


def test_secrets_that_the_agent_prints_are_not_stored():
    write("mine.py", """
        import base64, json, os, urllib.parse
        def answer(question):
            print({name: value for name, value in os.environ.items() if "GAIA" in name})
            print(json.loads(os.environ["GAIA_AGENT_EXTRA_HEADERS"])["Authorization"].split()[1])
            password = urllib.parse.urlsplit(os.environ["GAIA_AGENT_BASE_URL"]).password
            print(urllib.parse.unquote(password), base64.b64encode(b"me:pass@word"))
            raise ValueError(os.environ["GAIA_AGENT_API_KEY"])
    """)  # fmt: skip
    _, [result] = solve(
        "mine.py:answer",
        "Q",
        api_key="sk-0123456",
        base_url="http://me:pass%40word@127.0.0.1:9/v1?key=in-the-query",
        extra_headers={"Authorization": "Bearer in-a-header"},
    )
    assert "ValueError: ***" in result.error
    assert "GAIA_AGENT_EXTRA_HEADERS" in stored()
    for secret in ("sk-0123", "pass%40", "pass@", "bWU6cGFzc0B3", "in-the-query", "in-a-header"):
        assert secret not in stored()


def test_a_short_key_does_not_garble_an_answer():
    write("mine.py", "def answer(question): return 'ollama'")
    assert solve("mine.py:answer", "Q", api_key="ollama")[1][0].answer == "ollama"


def test_the_judges_key_is_withheld_also_from_load_dotenv():
    write(".env", "GAIA_AGENT_JUDGE_API_KEY=of-the-judge\nOWN=of-the-agent")
    write("mine.py", """
        import dotenv, os
        dotenv.load_dotenv(".env")
        def answer(question): return [value for value in os.environ.values() if "of-the" in value]
    """)  # fmt: skip
    assert solve("mine.py:answer", "Q")[1][0].raw == ["of-the-agent"]


@pytest.mark.parametrize(
    ("source", "settings", "is_kept"),
    [
        ("print(os.environ.get('ANTHROPIC_API_KEY'))", {"model": "openai:a"}, False),
        ("", {"model": "anthropic:a"}, True),
        ("", {"vision_model": "anthropic:a"}, True),
        ("from langchain_anthropic import ChatAnthropic", {}, True),
    ],
)
def test_a_providers_key_is_withheld_if_only_the_judge_uses_it(
    monkeypatch, source, settings, is_kept
):
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GAIA_AGENT_JUDGE_API_KEY"):
        monkeypatch.setenv(name, f"made-up-{name[:4]}")
    write("mine.py", source)
    config = AgentConfig(judge_model="anthropic:b", **settings)
    values = variables_for(config, UserCode.find("mine.py:f")).values()
    given = [f"made-up-{name}" in values for name in ("ANTH", "OPEN", "GAIA")]
    assert given == [is_kept, True, False]


def test_the_task_file_and_run_folders_cannot_be_opened(tmp_path):
    tasks = write_tasks(tmp_path / "tasks.jsonl", 1)
    evaluate(tasks, agent=lambda question: "0", out="runs/earlier", progress=False)
    write("notes.jsonl", "mine")
    write("mine.py", """
        import pathlib, shutil
        def opens(name, how=lambda name: pathlib.Path(name).read_bytes()):
            try:
                how(name)
            except PermissionError:
                return False
            return True
        at_import = opens("tasks.jsonl")
        def answer(question):
            names = ["./runs/../tasks.jsonl", "run/tasks.jsonl", "runs/earlier/results.jsonl"]
            copied = opens("tasks.jsonl", lambda name: shutil.copy(name, "copy"))
            return [at_import, copied, *map(opens, names), opens("notes.jsonl")]
    """)  # fmt: skip
    done = cli("eval", "tasks.jsonl", "--agent", "mine.py:answer", "--out", "run")
    result = json.loads(Path("run/results.jsonl").read_bytes())
    assert (result["raw"], result["flags"]) == ([False] * 5 + [True], ["leak_blocked"])
    assert "mine.py:answer is called as answer(question)" in done.stderr


def test_the_samples_references_cannot_be_opened():
    write("mine.py", """
        from eval.tasks.sources import SAMPLE
        def answer(question): return (SAMPLE / "2023/validation/metadata.jsonl").read_text()
    """)  # fmt: skip
    run = evaluate("sample", agent="mine.py:answer", limit=1, progress=False)
    assert "may not open the reference answers" in run.attempts[0].error
