"""Speech to text on a server: the one at `base_url`, or Inference Providers."""

import base64
import tempfile
import threading
from functools import partial
from pathlib import Path
from typing import Any

from agent.config import AgentConfig
from agent.models.remote import HubModel, ServerModel
from agent.models.retry import RequestError

CHUNK_SECONDS = 600  # 19 MB as WAV, and servers take 25.


def transcribe_hosted(
    config: AgentConfig, wav: str, cancel: threading.Event
) -> list[tuple[float, str]]:
    """What is said in a WAV file, given in base64, with the second at which each line starts."""
    sound = base64.b64decode(wav)
    if config.base_url:
        server = ServerModel(config.speech_model, config.base_url, config)
        reply = server.retrying(partial(_on_server, server, sound), cancel)
    else:
        hub = HubModel(config.speech_model, config)
        reply = hub.retrying(partial(_on_hub, hub, sound), cancel)
    lines = [(each["start"], each["text"]) for each in reply.get("segments") or []]
    lines += [(each["timestamp"][0], each["text"]) for each in reply.get("chunks") or []]
    return lines or [(0, reply["text"])]


def _on_server(server: ServerModel, sound: bytes, times: bool = True) -> dict[str, Any]:
    fields = {"model": server.model_id} | ({"response_format": "verbose_json"} if times else {})
    try:
        files = {"file": ("speech.wav", sound, "audio/wav")}
        reply = server.post("audio/transcriptions", data=fields, files=files)
    except RequestError as error:
        if times and error.status in (400, 422):  # Some models give only the text.
            return _on_server(server, sound, times=False)
        raise
    if not isinstance(reply, dict) or "text" not in reply:
        raise RequestError(200, "the reply held no text")
    return reply


def _on_hub(hub: HubModel, sound: bytes) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, hub.calling() as client:
        path = Path(folder, "speech.wav")  # The client takes the content type from the name.
        path.write_bytes(sound)
        options = {"return_timestamps": True}
        return dict(
            client.automatic_speech_recognition(path, model=hub.model_id, extra_body=options)
        )
