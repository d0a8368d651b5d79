"""A real llama-server and a real Ollama, with a model too small for its answers to be checked."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psutil
import pytest
from huggingface_hub import snapshot_download

from agent import AgentConfig, GaiaAgent
from agent.core.errors import TooLongError
from agent.models.choose import choose_model
from agent.models.embedded.convert import convert
from agent.models.embedded.weights import find_weights
from agent.models.messages import calls_of, details_of, message
from agent.models.remote.chat_completions import ChatCompletion
from agent.models.remote.server import ServerModel
from tests.helpers import (
    TEST_DATA,
    cli,
    code,
    eventually,
    final,
    needs_data,
    skip_outside_ci,
    write_tasks,
)

pytestmark = pytest.mark.slow
TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = "Which lighthouse stands on Eddystone?"
DIGITS = "1234567890" * 500  # Each digit is a token, so a count of bytes takes it for far fewer.


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def weights_for(program):
    if not (shutil.which(program) and os.environ.get("CI")):
        skip_outside_ci(f"It needs {program} on the PATH, and CI=1 to download a model.")
    return find_weights(TINY, None)


def first_layer_only(folder):
    """The same tokenizer and chat template. It writes nonsense, and reads 30 times as fast."""
    files = ["config.json", "tokenizer*.json", "model.safetensors"]
    shutil.copytree(snapshot_download(TINY, allow_patterns=files), folder)
    config = json.loads(Path(folder, "config.json").read_bytes()) | {"num_hidden_layers": 1}
    Path(folder, "config.json").write_text(json.dumps(config), encoding="utf-8")
    convert(folder, folder / "model.gguf")
    return folder / "model.gguf"


@contextmanager
def serving(command, url, **options):
    def is_up():
        assert server.poll() is None
        with suppress(httpx2.HTTPError):
            return httpx2.get(f"{url}/v1/models", trust_env=False).is_success

    server = psutil.Popen(command, **options)
    try:
        eventually(is_up, 120)
        yield
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


@contextmanager
def llama_serving(*more):
    weights, port = weights_for("llama-server"), free_port()
    url = f"http://127.0.0.1:{port}"
    flags = f"--host 127.0.0.1 --port {port} --ctx-size 2048 --threads 1 --parallel 1 --alias tiny"
    with serving(["llama-server", "--offline", "--model", weights, *flags.split(), *more], url):
        yield url


@pytest.fixture(scope="module")
def llama_server():
    with llama_serving() as url:
        yield url


@pytest.fixture(scope="module")
def llama_server_with_tools():
    """The model's own template has no tools."""
    with llama_serving("--chat-template-file", TEST_DATA / "providers/tools.jinja") as url:
        yield url


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    weights, home = weights_for("ollama"), tmp_path_factory.mktemp("ollama")
    url = f"http://127.0.0.1:{free_port()}"
    settings = {
        "PATH": os.environ["PATH"],
        "HOME": home,
        "OLLAMA_HOST": url,
        "OLLAMA_NO_CLOUD": "1",
    }
    with serving(["ollama", "serve"], url, env=settings):
        files = {"tiny": weights, "layer": first_layer_only(home / "layer")}
        recipes = {name: f"FROM {file}\nPARAMETER num_thread 1\n" for name, file in files.items()}
        if (with_tools := TEST_DATA / "providers/Modelfile").exists():
            recipes["tools"] = with_tools.read_text("utf-8").replace("./model.gguf", str(weights))
        for name, recipe in recipes.items():
            (home / "Modelfile").write_text(recipe, encoding="utf-8")
            subprocess.run(["ollama", "create", name], cwd=home, env=settings, check=True)
        yield url


@pytest.fixture(params=["llama_server", "ollama"])
def url(request):
    return request.getfixturevalue(request.param)


def test_a_task_runs(url, tmp_path):
    prompt = "extends: compact\nsystem: Answer with Python code that calls final_answer."
    (tmp_path / "short.yaml").write_text(prompt, encoding="utf-8")
    settings = "prompt: short.yaml\nmax_steps: 1\nmax_tokens: 30\nformat_pass: never"
    (tmp_path / "small.yaml").write_text(f"{settings}\ntemperature: 0", encoding="utf-8")
    flags = ["--model", "tiny", "--base-url", url, "--config", "small.yaml", "--json"]
    done = cli("eval", write_tasks(tmp_path / "t.jsonl", 1), *flags, timeout=600)
    totals = json.loads(done.stdout)
    assert (done.returncode, totals["errors"], totals["pending"]) == (0, 0, 0), done.stderr
    assert totals["input_tokens"] > 20
    assert totals["output_tokens"] > 0


CALL = json.dumps({"name": "python", "arguments": {"code": "final_answer(6 * 7)"}})
EXAMPLE = (
    "<|im_end|>\n<|im_start|>user\nGo on.<|im_end|>\n<|im_start|>assistant\n"
    f"<think>I multiply.</think><tool_call>{CALL}</tool_call>"
)


@needs_data("providers")
@pytest.mark.parametrize(
    "prefix", ["", "anthropic", "openai"], ids=["chat", "messages", "responses"]
)
@pytest.mark.parametrize(
    ("server", "name"), [("llama_server_with_tools", "tiny"), ("ollama", "tools")]
)
def test_a_task_with_tool_calls_over_each_protocol(request, server, name, prefix):
    """The model copies its examples. Its first answer is sent back, so its turn goes back too."""
    url = f"{request.getfixturevalue(server)}/v1"
    prompt = {"system": f"Copy.{EXAMPLE * 4}", "python_tool": "Runs code.", "observation": "Go on."}
    prompt["steps_left"] = ""
    Path("examples.yaml").write_text(json.dumps(prompt), encoding="utf-8")
    route = {"model": f"{prefix}:{name}", f"{prefix}_base_url": url}
    config = AgentConfig(
        **route if prefix else {"model": name, "base_url": url},
        temperature=0,
        prompt="examples.yaml",
        max_steps=3,
        max_tokens=100,
        format_pass="never",
    )
    replies, verdicts = [], iter([False, True])
    agent = GaiaAgent(
        config,
        final_answer_checks=[lambda answer, memory, agent: next(verdicts)],
        step_callbacks=[lambda step: replies.append(step.model_output_message)],
    )
    answer = agent.answer("Go on.")
    assert (answer.final, answer.stopped_by, answer.flags) == ("42", "final_answer", [])
    assert [calls_of(reply)[0]["name"] for reply in replies] == ["python"] * 2
    assert [details_of(reply).reasoning.strip() for reply in replies] == ["I multiply."] * 2
    assert not details_of(replies[1]).turn["replaces_earlier"]
    first, second = answer.steps
    assert second.input_tokens >= first.input_tokens + first.output_tokens - 5


def test_a_reply_a_cut_reply_and_a_prompt_that_cannot_fit(url):
    model = choose_model(AgentConfig(model="tiny", base_url=url, temperature=0, max_tokens=20))
    assert "Paris" in model.generate([message("user", "What is the capital of France?")]).content
    cut = model.generate([message("user", "Tell a long story.")], max_tokens=3)
    assert (details_of(cut).finish_reason, cut.token_usage.output_tokens) == ("length", 3)
    with pytest.raises(TooLongError):
        model.generate([message("user", DIGITS)])


def test_ollamas_context_and_sight_are_found(ollama):
    model = choose_model(AgentConfig(model="tiny", base_url=ollama, reasoning_effort="low"))
    reply = model.generate([message("user", "Hi")], max_tokens=1)
    assert (model.info.context, model.info.sees) == (4096, False)
    assert details_of(reply).dropped == ("reasoning_effort",)


def rendered_by_ollama(url, messages):
    """The text that Ollama gives the model for these messages."""
    body = {"model": "layer", "messages": messages, "stream": False, "_debug_render_only": True}
    reply = httpx2.post(f"{url}/api/chat", json=body, timeout=300, trust_env=False)
    return reply.json()["_debug_info"]["rendered_template"]


def test_on_ollama_a_history_that_outgrows_the_context_keeps_the_question(ollama):
    steps = [*(code(f"print('{n}' * 1100)") for n in range(4)), final("6 * 7")]
    answered = []

    class Steered(ServerModel):
        """Ollama gets each request. Its reply is replaced, so that the history surely grows."""

        def send(self, request, cancel):
            super().send(request, cancel)
            answered.append(request["messages"])
            return ChatCompletion.of_text(steps.pop(0))

    settings = {"prompt": "compact", "max_tokens": 1, "postprocess": False, "answer_checks": False}
    config = AgentConfig(**settings)
    answer = GaiaAgent(config, model=Steered("layer", ollama, config)).answer(QUESTION)

    assert (answer.final, len(answered)) == ("42", 5)
    assert all(QUESTION in rendered_by_ollama(ollama, messages) for messages in answered)
    unshortened = answered[0] + [
        {"role": role, "content": text}
        for step in answer.steps[:4]
        for role, text in (("assistant", step.reply), ("user", step.observation))
    ]
    assert QUESTION not in rendered_by_ollama(ollama, unshortened)
