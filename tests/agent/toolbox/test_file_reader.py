"""What is sent to models that see and hear. The servers are scripted."""

import base64
import io
import wave

import pytest
from PIL import Image

from agent import AgentConfig, GaiaAgent, ModelUnavailableError
from tests.helpers import Http, Scripted, code, final, refusal
from tests.makers import picture

CROP = code(
    "from PIL import Image\n"
    "Image.open('sign.png').crop((0, 0, 400, 90)).save('crop.png')\n"
    "read_file('crop.png')"
)


@pytest.fixture
def sign():
    picture("Gate code 4471").save("sign.png")
    return "sign.png"


@pytest.fixture
def sound():
    with wave.open("memo.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(32_000))
    return "memo.wav"


def agent(provider, **settings):
    return GaiaAgent(AgentConfig(model="test", base_url=provider.url, **settings))


def picture_sizes(request):
    parts = [p for m in request["messages"] if isinstance(m["content"], list) for p in m["content"]]
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).size for url in urls]


@pytest.mark.slow
def test_a_model_that_sees_gets_the_attachment_and_its_own_crop(provider, sign):
    provider.script(CROP, final("'white'"))
    answer = agent(provider).answer("What colour is the sign?", file=sign)
    assert (answer.final, answer.flags) == ("white", [])
    assert list(map(picture_sizes, provider.requests)) == [[(900, 320)], [(900, 320), (400, 90)]]


@pytest.mark.slow
def test_a_server_that_refuses_pictures_gets_their_text_from_then_on(provider, sign):
    provider.script(
        lambda request: (
            refusal(400, "This model does not support images")
            if picture_sizes(request)
            else final(4471)
        )
    )
    solver = agent(provider)
    for _ in range(2):
        answer = solver.answer("What is the code?", file=sign)
        assert (answer.final, answer.flags) == ("4471", ["vision_unavailable"])
        task = provider.requests[-1]["messages"][1]["content"]
        assert "Gate code 4471" in task
        assert "only the text in the picture was read" in task
    assert len(provider.requests) == 3


@pytest.mark.slow
def test_a_separate_vision_model_is_asked_and_metered(provider, sign):
    provider.script(
        lambda request: "It is white." if request["model"] == "eyes" else final("'white'")
    )
    answer = agent(provider, vision_model="eyes").answer("What colour is the sign?", file=sign)
    looked, answered = provider.requests
    assert (picture_sizes(looked), picture_sizes(answered)) == ([(900, 320)], [])
    assert looked["messages"][0]["content"][0]["text"] == "What colour is the sign?"
    assert "It is white." in answered["messages"][1]["content"]
    assert (answer.input_tokens, answer.flags) == (20, [])


@pytest.mark.slow
def test_a_vision_model_that_cannot_be_had_is_reported(provider, sign):
    provider.script(refusal(404, "No such model"), final(4471))
    answer = agent(provider, vision_model="eyes").answer("What is the code?", file=sign)
    assert (answer.final, answer.flags) == ("4471", ["vision_unavailable"])
    assert "No such model" in provider.requests[1]["messages"][1]["content"]


@pytest.mark.slow
def test_no_credit_for_the_vision_model_leaves_the_task_to_be_retried(provider, sign):
    provider.script(refusal(402, "No credit"))
    with pytest.raises(ModelUnavailableError):
        agent(provider, vision_model="eyes").answer("What is the code?", file=sign)


@pytest.mark.slow
def test_one_picture_that_is_too_large_does_not_blind_the_model(provider, sign):
    provider.script(refusal(400, "Image too large"), final(4471))
    solver = agent(provider)
    assert solver("What is the code?", file=sign) == "4471"
    assert solver.model.info.sees


@pytest.mark.slow
def test_an_unrelated_refusal_does_not_turn_pictures_off(provider, sign):
    provider.script(refusal(400, "The upstream request was malformed"), final(4471))
    solver = agent(provider)
    for _ in range(2):
        assert solver("What is the code?", file=sign) == "4471"
    assert picture_sizes(provider.requests[-1]) == [(900, 320)]


def test_pdf_pages_are_shown_when_asked_for(provider):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas("a.pdf", (400, 200))
    canvas.drawString(50, 100, "Text")
    canvas.save()
    provider.script(code("read_file('a.pdf', pages='1')"), final("1 + 1"))
    agent(provider)("What?", file="a.pdf")
    assert list(map(picture_sizes, provider.requests)) == [[], [(1568, 784)]]


@pytest.mark.parametrize(
    ("replies", "heard"),
    [
        ([Http(body={"text": "Hi", "segments": [{"start": 1.2, "text": " Hi"}]})], "[0:01] Hi"),
        ([refusal(400, "response_format"), Http(body={"text": "Hi"})], "[0:00] Hi"),
    ],
)
def test_speech_on_a_server(provider, sound, replies, heard):
    provider.script(*replies, final("1 + 1"))
    assert agent(provider, speech_model="whisper").answer("What?", file=sound).flags == []
    assert provider.paths[0] == "/v1/audio/transcriptions"
    assert b"whisper" in provider.requests[0]
    assert b"RIFF" in provider.requests[0]
    assert heard in provider.requests[-1]["messages"][1]["content"]


def test_speech_on_the_hub(hub, sound):
    hub.script(Http(body={"text": "Hi", "chunks": [{"timestamp": [1.2, 2], "text": "Hi"}]}))
    model = Scripted(final("1 + 1"))
    GaiaAgent(AgentConfig(speech_model="openai/whisper-large-v3"), model=model)("What?", file=sound)
    assert "[0:01] Hi" in model.calls[0][1]


@pytest.mark.parametrize("name", ["local", "local:.", "org/whisper"])
def test_a_speech_model_that_cannot_be_had_is_reported(hub, sound, name, empty_hub_cache):
    hub.script(refusal(400, "Not supported"))
    model = Scripted(final("1 + 1"))
    answer = GaiaAgent(AgentConfig(speech_model=name), model=model).answer("What?", file=sound)
    assert answer.flags == ["speech_unavailable"]
    assert "the speech model is not available" in model.calls[0][1]


def test_a_long_file_comes_in_parts_and_code_gets_all_of_it(tmp_path):
    text = "".join(f"Day {n}: calm seas.\n" for n in range(5000)).replace(
        "3000: calm", "3000: whale in"
    )
    (tmp_path / "log.txt").write_text(text, encoding="utf-8")
    steps = [
        "read_file('log.txt')",
        "read_file('log.txt', part=2)",
        "read_file('log.txt', search='WHALE')",
    ]
    model = Scripted(*map(code, steps), final("len(read_file('log.txt'))"))
    answer = GaiaAgent(model=model).answer("How long is the log with the whale?", file="log.txt")
    whole, part, found, _ = (step.observation for step in answer.steps)
    assert "Day 3000: whale" in model.calls[0][1]
    assert f"{len(text):,} characters" in model.calls[0][1]
    assert "part= or search=" in whole
    assert part.startswith(f"[Part 2 of 11, {len(text):,} characters in all]")
    assert "left out" not in part
    assert "Day 3000: whale" in found
    assert answer.raw == len(text)
