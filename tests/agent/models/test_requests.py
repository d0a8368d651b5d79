"""What is sent: extra fields and headers, marks for the cache, and pictures."""

import base64
import io
import json
import logging
import random
import traceback
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from agent import AgentConfig, GaiaAgent, ModelError
from agent.models.choose import choose_model
from agent.models.messages import details_of, message
from tests.helpers import Http, adds_up, cli, completion, final, refusal, write_tasks
from tools import InputError

HELLO = [message("user", "Hello")]
SECRET = "Bearer gateway-secret"


def test_extra_fields_and_headers_are_sent(provider, config):
    body = {"thinking": {"type": "enabled"}, "stream": False, "reasoning_effort": None}
    settings = config(
        extra_body=body, extra_headers={"X-HF-Bill-To": "lab"}, reasoning_effort="low"
    )
    choose_model(settings).generate(HELLO)
    sent = {name: value for name, value in provider.requests[0].items() if name != "messages"}
    assert sent == {"model": settings.model, "thinking": {"type": "enabled"}, "stream": False}
    assert provider.headers[0]["X-HF-Bill-To"] == "lab"


def test_a_cap_in_the_extra_fields_is_the_only_cap(provider, config):
    model = choose_model(config(extra_body={"max_completion_tokens": 900}))
    model.generate(HELLO), model.generate(HELLO, max_tokens=1)
    assert [request["max_completion_tokens"] for request in provider.requests] == [900, 1]
    assert not any("max_tokens" in request for request in provider.requests)


def test_a_dropped_setting_is_said_once_and_is_in_each_reply(provider, config, caplog):
    def reply(request):
        refused = request.keys() & {"temperature", "top_k", "stop"}
        return refusal(400, f"Unsupported parameter: '{min(refused)}'") if refused else "Hi"

    provider.script(reply)
    model = choose_model(config(temperature=0.5, extra_body={"top_k": 5, "seed": 1}))
    for _ in range(2):
        assert details_of(model.generate(HELLO, ["x"])).dropped == ("temperature", "top_k")
    assert [record.args[1] for record in caplog.records] == ["temperature", "top_k"]
    assert provider.requests[-1]["seed"] == 1


def test_a_field_is_not_lost_to_a_refusal_that_only_mentions_it(provider, config):
    provider.script(*[refusal(400, "The provider had to stop early")] * 2, "Hi")
    model = choose_model(config(extra_body={"provider": {"zdr": True}}))
    with pytest.raises(ModelError):
        model.generate(HELLO, ["x"])
    model.generate(HELLO, ["x"])
    assert all("provider" in request for request in provider.requests)
    assert provider.requests[-1]["stop"] == ["x"]


@pytest.mark.slow
def test_headers_reach_no_run_and_no_output(provider, tmp_path, monkeypatch):
    monkeypatch.setenv("GAIA_AGENT_EXTRA_HEADERS", json.dumps({"X-Gateway": SECRET}))
    monkeypatch.setenv("GAIA_AGENT_EXTRA_BODY", '{"seed": 7}')
    provider.script(refusal(500, SECRET), refusal(400, "Not gateway-secret"), adds_up)
    done = cli("eval", write_tasks(tmp_path / "t.jsonl", 2), "--out", "run", *provider.flags)
    stored = "".join(p.read_text(encoding="utf-8") for p in Path("run").rglob("*") if p.is_file())
    assert (provider.headers[0]["X-Gateway"], provider.requests[0]["seed"]) == (SECRET, 7)
    assert "Not ***" in stored
    assert "gateway" not in (stored + done.stdout + done.stderr).lower()


def test_headers_reach_no_log_and_no_traceback(provider, config, caplog):
    caplog.set_level(logging.DEBUG)
    provider.script(refusal(400, f"No temperature for {SECRET}"))
    settings = config(extra_headers={"X-Gateway": SECRET}, temperature=1)
    with pytest.raises(ModelError) as raised:
        choose_model(settings).generate(HELLO)
    shown = [caplog.text, repr(settings), *traceback.format_exception(raised.value)]
    assert "gateway-secret" not in "".join(shown)


def test_a_redirect_is_followed_only_without_extra_headers(provider):
    moved = Http(307, headers={"Location": f"{provider.url}/elsewhere"})
    provider.script(moved, "Hi", moved)
    settings = {"model": "m", "base_url": provider.url}
    assert choose_model(AgentConfig(**settings)).generate(HELLO).content == "Hi"
    with pytest.raises(ModelError, match="redirects"):
        choose_model(AgentConfig(**settings, extra_headers={"X-Key": SECRET})).generate(HELLO)
    assert len(provider.requests) == 3


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("EXTRA_HEADERS", "X-Key: sk-secret", "must be a mapping"),
        ("EXTRA_HEADERS", '{"X-Key: sk-secret": ""}', "header's name"),
        ("EXTRA_HEADERS", '{"X-Key: sk-secret": null}', "header's name"),
        ("EXTRA_HEADERS", '{"X-Key": "sk-secret\\nHost: x"}', "copy it again"),
        ("EXTRA_BODY", '{"messages": []}', "cannot set messages"),
        ("EXTRA_BODY", "[1]", "extra_body"),
    ],
)
def test_a_bad_extra_is_named(monkeypatch, name, value, words):
    monkeypatch.setenv(f"GAIA_AGENT_{name}", value)
    with pytest.raises(InputError, match=words) as raised:
        AgentConfig.load()
    assert "sk-secret" not in str(raised.value)


def test_https_through_a_proxy_with_its_own_authority(internet):
    internet.serve("models.example/v1/chat/completions", Http(body=completion("Hi")))
    model = choose_model(
        AgentConfig(model="m", base_url="https://models.example", retry_deadline=0)
    )
    assert model.generate([message("user", "Half a pair: \ud83d")]).content == "Hi"


def test_claude_is_asked_to_cache_unless_the_server_refuses(provider):
    conversation = [message(role, role) for role in ("system", "user", "assistant", "user")]
    provider.script("Hi", "Hi", refusal(400, "Unknown field cache_control"), "Hi")
    for name in ("gpt-6", "anthropic/claude-sonnet-5", "claude-sonnet-5"):
        choose_model(AgentConfig(model=name, base_url=provider.url)).generate(conversation)
    marked = [
        [
            number
            for number, entry in enumerate(request["messages"])
            if "cache_control" in str(entry)
        ]
        for request in provider.requests
    ]
    assert marked == [[], [0, 3], [0, 3], []]


def photograph():
    """Shapes at several scales, with a camera's noise on top."""
    size, numbers = (3200, 2400), random.Random(0)
    layers = [
        Image.frombytes("RGB", (4 * n, 3 * n), numbers.randbytes(36 * n * n)).resize(size)
        for n in (10, 400)
    ]
    return Image.blend(*layers, 0.4)


def sent_pictures(request):
    parts = [p for m in request["messages"] if isinstance(m["content"], list) for p in m["content"]]
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    pictures = [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]
    assert all(f"/{p.format.lower()};" in url[:20] for p, url in zip(pictures, urls, strict=True))
    return pictures


@pytest.mark.parametrize("count", [1, 8])
def test_large_photographs_fit_in_four_megabytes(provider, count):
    model = choose_model(AgentConfig(model="m", base_url=provider.url))
    model.generate([message("user", "Look", [photograph()] * count)])
    assert int(provider.headers[0]["Content-Length"]) < 4_000_000
    pictures = sent_pictures(provider.requests[0])
    assert [picture.format for picture in pictures] == ["JPEG"] * count
    assert pictures[0].width >= 1000


@pytest.mark.slow
def test_an_attached_photograph_goes_as_jpeg(provider):
    photograph().resize((800, 600)).save("photo.jpg")
    provider.script(final("1 + 1"))
    GaiaAgent(AgentConfig(model="m", base_url=provider.url))("How many?", file="photo.jpg")
    (sent,) = sent_pictures(provider.requests[0])
    assert (sent.format, sent.size) == ("JPEG", (800, 600))


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L", "1"])
def test_a_drawing_goes_without_loss(provider, mode):
    drawing = Image.new("RGB", (400, 100), "white")
    ImageDraw.Draw(drawing).text((10, 40), "Gate code 4471", "black")
    drawing = drawing.convert(mode)
    model = choose_model(AgentConfig(model="m", base_url=provider.url))
    model.generate([message("user", "Look", [drawing])])
    (sent,) = sent_pictures(provider.requests[0])
    assert (sent.format, sent.tobytes()) == ("PNG", drawing.convert("RGB").tobytes())
