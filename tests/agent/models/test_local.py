"""The embedded model. The tests that run one need a download, which only CI starts by itself."""

import json
import os
import signal
import sys

import huggingface_hub
import pytest

from agent import AgentConfig, GaiaAgent, ModelError
from agent.models import weights
from agent.models.choose import choose_model
from agent.models.messages import message
from tests.helpers import cli, refusal, start
from tools import InputError

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def needs(repo):
    if not (os.environ.get("CI") or weights.converted_gguf(repo).exists()):
        pytest.skip(f"{repo} is not downloaded. Set CI=1 to download it.")


@pytest.fixture
def fallback_only(empty_hub_cache):
    """A cache that holds the fallback's file and not the default's."""
    weights.converted_gguf(weights.FALLBACK).parent.mkdir(parents=True)
    weights.converted_gguf(weights.FALLBACK).write_bytes(b"GGUF")


@pytest.mark.parametrize("status", [401, 402])
def test_a_token_that_cannot_pay_means_local_and_a_refused_default_means_the_fallback(
    hub, fallback_only, caplog, status
):
    hub.script(refusal(status, "No"))
    agent = GaiaAgent()
    assert agent.model.model_id == f"local:{weights.FALLBACK}"
    assert agent.prompt.code_only
    assert "Using the embedded model" in caplog.text
    assert f"The Hub refused {weights.DEFAULT} (HTTP 403)" in caplog.text


def test_a_resumed_run_keeps_its_model(hub, fallback_only, capsys):
    from cli.main import main

    assert main(["eval", "--limit", "1", "--json"]) == 0
    hub.script(refusal(402, "No credit"))
    assert main(["eval", "--limit", "2", "--json"]) == 1
    summary = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (summary["model"], summary["pending"]) == ("Qwen/Qwen3.8-27B", 1)


def test_what_cannot_be_run_is_named(tmp_path, fallback_only):
    (tmp_path / "page.gguf").write_text("<html>", encoding="utf-8")
    with pytest.raises(InputError, match="not a GGUF"):
        choose_model(AgentConfig(model="local:page.gguf"))
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}', encoding="utf-8")
    (tmp_path / "page.gguf").unlink()
    with pytest.raises(InputError, match="only the plain Llama"):
        choose_model(AgentConfig(model=f"local:{tmp_path}"))


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF\x03\0\0\0")
    done = cli("ask", "What?", "--model", "local:cut.gguf")
    assert done.returncode == 1
    assert "could not load cut.gguf" in done.stderr


def test_a_converted_model_speaks_and_says_when_a_prompt_cannot_fit(tmp_path, monkeypatch):
    needs(TINY)
    if os.environ.get("CI"):  # Convert afresh, even on a machine that has done so before.
        monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path))
    model = choose_model(AgentConfig(model=f"local:{TINY}", local_context=256))
    assert (
        "Paris"
        in model.generate(
            [message("user", "What is the capital of France?")], max_tokens=20
        ).content
    )
    with pytest.raises(ModelError, match="cannot fit"):
        model.generate([message("user", "word " * 1000)])


def test_a_real_model_answers_a_real_question(tmp_path):
    needs(weights.FALLBACK)
    (tmp_path / "hives.csv").write_text("hive,jars\nA,17\nB,26\nC,31\n", encoding="utf-8")
    question = "What is the total number of jars?"
    done = cli(
        "ask", question, "--file", "hives.csv", "--model", f"local:{weights.FALLBACK}", timeout=900
    )
    assert (done.returncode, done.stdout) == (0, "74\n"), done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process.")
def test_ctrl_c_while_the_model_is_writing_exits_cleanly():
    needs(TINY)
    with start("eval", "--model", f"local:{TINY}") as process:
        next(line for line in process.stderr if line.startswith("[ 1/"))
        process.send_signal(signal.SIGINT)
        assert "The same command resumes" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
