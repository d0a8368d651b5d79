"""Speech to text on a server: the one at `base_url`, or Inference Providers."""

import base64
import threading
from functools import partial
from typing import Any

import httpx2
from huggingface_hub import InferenceClient
from huggingface_hub.errors import HfHubHTTPError

from agent.core.config import AgentConfig
from agent.core.errors import check_cancelled
from agent.models.base.refusals import RequestError
from agent.models.remote.exchange import connection_failure
from agent.models.remote.server import HubModel, ServerModel, hub_token
from tools.base.temporary import TemporaryFolder
from tools.base.waiting import within

CHUNK_SECONDS = 600  # This is 19 MB as WAV, and servers accept up to 25 MB.


def transcribe_hosted(
    config: AgentConfig, wav: str, cancel: threading.Event
) -> list[tuple[float, str]]:
    """Transcribe a base64 WAV file. Return each line's start time in seconds and its text."""
    sound = base64.b64decode(wav)
    if config.base_url:
        server = ServerModel(config.speech_model, config.base_url, config)
        reply = server.retrying(partial(_on_server, server, sound, cancel), cancel)
    else:
        hub = HubModel(config.speech_model, config)
        reply = hub.retrying(partial(_on_hub, hub, sound, cancel), cancel)
    lines = [(each["start"], each["text"]) for each in reply.get("segments") or []]
    lines += [(each["timestamp"][0], each["text"]) for each in reply.get("chunks") or []]
    return lines or [(0, reply["text"])]


def _on_server(
    server: ServerModel, sound: bytes, cancel: threading.Event, times: bool = True
) -> dict[str, Any]:
    fields = {"model": server.model_id} | ({"response_format": "verbose_json"} if times else {})
    try:
        files = {"file": ("speech.wav", sound, "audio/wav")}
        reply = server.post("audio/transcriptions", cancel, data=fields, files=files)
    except RequestError as error:
        if times and error.meaning == "refused_field":  # Some models give only the text.
            return _on_server(server, sound, cancel, times=False)
        raise
    if not isinstance(reply, dict) or "text" not in reply:
        raise RequestError(200, "the reply held no text")
    return reply


def _on_hub(hub: HubModel, sound: bytes, cancel: threading.Event) -> dict[str, Any]:
    """Transcribe with huggingface_hub's client, since the router's `/v1` has no speech endpoint."""
    timeout = hub.config.request_timeout
    headers = {name: value.get_secret_value() for name, value in hub.config.extra_headers.items()}
    client = InferenceClient(token=hub_token(hub.config), timeout=timeout, headers=headers)
    with TemporaryFolder() as folder:
        path = folder / "speech.wav"  # The client takes the content type from the name.
        path.write_bytes(sound)
        options: dict[str, Any] = {"model": hub.model_id, "extra_body": {"return_timestamps": True}}
        request = partial(client.automatic_speech_recognition, path, **options)
        try:
            return dict(within(timeout, request, partial(check_cancelled, cancel)))
        except HfHubHTTPError as error:
            reply = error.response
            wait = reply.headers.get("Retry-After")
            raise RequestError.of(reply.status_code, reply.text, wait) from None
        except ValueError as error:  # No provider serves this model.
            raise RequestError(None, str(error), meaning="refused_request") from None
        except (httpx2.HTTPError, OSError) as error:
            raise connection_failure(error) from None
