"""The embedded model. The tests that run one need a download, which only CI starts by itself."""

import json
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import gguf
import huggingface_hub
import numpy as np
import psutil
import pytest

from agent import (
    AgentConfig,
    CancelledError,
    GaiaAgent,
    ModelError,
    ModelUnavailableError,
    final_format_pass,
)
from agent.core.tiers import TIERS
from agent.loop import ANSWER_BLOCK
from agent.models.choose import choose_model
from agent.models.embedded import llama, local, weights
from agent.models.embedded.local import STARTING
from agent.models.messages import message
from tests.helpers import cli, completion, eventually, is_alive, needs, refusal, start
from tools import InputError

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def one_thread(monkeypatch):
    """On a busy machine, more threads are many times slower."""
    monkeypatch.setenv("GAIA_AGENT_LOCAL_THREADS", "1")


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
    assert f"--model local:{weights.FOR_THE_WEB}" in caplog.text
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


def header_only(path, parameters, kind):
    """A GGUF file of the right length, with a hole where its weights would be."""
    writer, rows = gguf.GGUFWriter(path, "llama"), int(parameters) // 4096
    block, size = gguf.GGML_QUANT_SIZES[kind]
    row = 4096 // block * size
    writer.add_tensor_info("w", (rows, row), np.dtype("uint8"), rows * row, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    writer.close()
    os.truncate(path, rows * row + 4096)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows would write out the holes.")
@pytest.mark.parametrize("kind", [gguf.GGMLQuantizationType.Q2_K, gguf.GGMLQuantizationType.F16])
@pytest.mark.parametrize(("parameters", "tier"), [(1.7e9, "tiny"), (4e9, "small"), (8e9, "full")])
def test_the_tier_follows_from_the_parameter_count(
    tmp_path, empty_hub_cache, kind, parameters, tier
):
    header_only(tmp_path / "one[1].gguf", parameters, kind)
    for number in (1, 2):
        header_only(tmp_path / f"two-0000{number}-of-00002.gguf", parameters / 2, kind)
    for name in ("one[1].gguf", "two-00001-of-00002.gguf"):
        assert choose_model(AgentConfig(model=f"local:{name}")).info.tier == TIERS[tier]
    assert (
        choose_model(AgentConfig(model="local:one[1].gguf", tier="small")).info.tier
        == TIERS["small"]
    )


@pytest.mark.slow
def test_a_small_models_reply_is_stopped_when_it_loops(one_thread):
    needs(TINY)
    model = choose_model(AgentConfig(model=f"local:{TINY}", tier="small"))
    looping = model.generate([message("user", "Hi")], grammar='root ::= "It is so. " root')
    assert looping.content.startswith("It is so. It is so.")
    assert (looping.raw.finish_reason, len(looping.content) < 250) == ("length", True)
    assert min(looping.token_usage.input_tokens, looping.token_usage.output_tokens) > 20
    assert model.generate([message("user", "Hi")], grammar='root ::= "Yes"').content == "Yes"
    last = model.generate([message("user", "Hi")], grammar=ANSWER_BLOCK, max_tokens=20)
    assert last.content.startswith("```python\nfinal_answer(")
    with pytest.raises(ModelError, match="cannot fit"):
        model.generate([message("user", "word " * 9000)])


@pytest.mark.slow
def test_a_waiting_user_is_told_once_that_the_model_is_reading_its_prompt(one_thread):
    needs(TINY)
    llama.stop_all()
    model, told = choose_model(AgentConfig(model=f"local:{TINY}")), []
    for _ in range(2):
        model.generate([message("user", "Hi")], max_tokens=1, on_wait=lambda *why: told.append(why))
    assert told == [(STARTING, 0)]


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF\x03\0\0\0")
    done = cli("ask", "What?", "--model", "local:cut.gguf")
    assert done.returncode == 1
    assert "could not load cut.gguf" in done.stderr


@pytest.mark.slow
def test_a_converted_model_speaks_and_says_when_a_prompt_cannot_fit(
    tmp_path, monkeypatch, one_thread
):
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


@pytest.mark.slow
def test_a_real_model_answers_a_real_question(tmp_path):
    needs(weights.FALLBACK)
    (tmp_path / "hives.csv").write_text("hive,jars\nA,17\nB,26\nC,31\n", encoding="utf-8")
    question = "What is the total number of jars?"
    done = cli(
        "ask", question, "--file", "hives.csv", "--model", f"local:{weights.FALLBACK}", timeout=900
    )
    assert (done.returncode, done.stdout) == (0, "74\n"), done.stderr
    assert STARTING in done.stderr


LONG_PROMPT = "Count the words. " + "word " * 6000  # Minutes of work for one core.


def llama_of(pid):
    """The child that runs the model, once it is at work."""

    def busy_children():
        with suppress(psutil.Error):
            children = psutil.Process(pid).children()
            named = [child for child in children if "llama_child" in str(child.cmdline())]
            return [child for child in named if child.cpu_times().user > 2]

    eventually(busy_children, 300)
    return busy_children()[0].pid


@pytest.mark.slow
def test_cancelling_stops_the_model_and_the_next_request_works(one_thread):
    needs(TINY)
    llama.stop_all()
    model = choose_model(AgentConfig(model=f"local:{TINY}"))
    writing, waiting = threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(model.generate, [message("user", LONG_PROMPT)], cancel=writing)
        child = llama_of(os.getpid())
        second = pool.submit(model.generate, [message("user", "Hi")], cancel=waiting)
        waiting.set()
        assert isinstance(second.exception(30), CancelledError)
        assert is_alive(child)
        writing.set()
        assert isinstance(first.exception(30), CancelledError)
    assert not is_alive(child)
    assert model.generate([message("user", "Hi")], max_tokens=2).content


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process.")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_while_the_model_is_at_work_leaves_no_child(one_thread, tmp_path, name):
    needs(TINY)
    task = {"task_id": "t", "Question": LONG_PROMPT[:12_000]}
    (tmp_path / "t.jsonl").write_text(json.dumps(task), encoding="utf-8")
    with start("eval", "t.jsonl", "--model", f"local:{TINY}") as process:
        child = llama_of(process.pid)
        process.send_signal(getattr(signal, name))
        stderr = process.communicate(timeout=60)[1]
    eventually(lambda: not is_alive(child))
    if name == "SIGINT":
        assert (process.returncode, "The same command resumes" in stderr) == (1, True)


def test_the_request_to_the_embedded_model(fallback_only, monkeypatch):
    """Its published scores hold only for these very requests."""
    sent = []
    monkeypatch.setattr(llama, "complete", lambda *call: sent.append(call[1]) or completion("Oslo"))
    model = choose_model(AgentConfig(model=f"local:{weights.FALLBACK}"))
    model.generate([message("user", "Hi")], ["x"], grammar="g")
    final_format_pass("Which town?", "It is Oslo.", model=model)
    common = {"model": model.model_id, "temperature": 0}
    messages = [{"role": "user", "content": "Hi"}]
    assert sent[0] == common | {
        "messages": messages,
        "max_tokens": 220,
        "stop": ["x"],
        "grammar": "g",
    }
    assert sent[1] == common | {"messages": sent[1]["messages"], "max_tokens": 200}


@pytest.mark.parametrize(("system", "advice"), [("win32", "Visual C++"), ("linux", "libgomp1")])
def test_a_missing_runtime_gets_the_advice_for_its_system(monkeypatch, system, advice):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    monkeypatch.setattr(local, "sys", SimpleNamespace(platform=system))
    with pytest.raises(ModelUnavailableError) as raised:
        local.runtime()
    assert advice in str(raised.value)
    assert ("apt install" in str(raised.value)) == (system == "linux")
