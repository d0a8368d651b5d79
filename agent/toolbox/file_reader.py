"""Read documents, audio and pictures for one attempt. Parsing runs in sandboxed processes."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PIL.Image import Image

from agent.core.config import AgentConfig
from agent.core.errors import AccountError, ModelError
from agent.core.limits import MAX_PICTURES
from agent.models.base.calls import Purpose
from agent.models.base.info import info_of
from agent.models.base.replies import drop_reasoning
from agent.models.messages import message, text_of
from agent.models.metered import MeteredModel
from agent.models.remote.server import hub_token
from tools.base.document import Document, Source
from tools.base.errors import InputError, MediaModelError
from tools.base.record import digest
from tools.base.workspace import Workspace
from tools.files.long_pdf import parse_as_needed
from tools.files.parse import parse_to_json
from tools.files.read import Reader, page_numbers, seconds_in
from tools.sandbox.worker import TIMEOUT, Worker

PREVIEW_SECONDS = 300  # How much of a recording is previewed. The model can ask for the rest.
# What readers share from the second one on. A single question loads only what its file needs.
_PRELOAD = """
import tools.files.parse, tools.files.text
import tools.files.html, tools.files.pdf, tools.files.sheets.xlsx
tools.base.text.identify(b"a,b")
"""
_readers_made = itertools.count()


class FileReader:
    """Reads the workspace's files, and keeps their pictures for the model's next turn."""

    def __init__(
        self,
        config: AgentConfig,
        model_for: Callable[[Purpose], MeteredModel],
        workspace: Workspace,
        check: Callable[[], None],
    ) -> None:
        self._config = config
        self.model_for = model_for
        self._workspace = workspace
        self._check = check
        self._workers: dict[Path | None, Worker] = {}
        self._results: dict[object, Any] = {}
        self._reader = Reader(
            self._parse, self._transcribe, self._ask if config.vision_model else None
        )
        self.pictures: list[str] = []
        self._sent_picture = False

    @property
    def saw_picture(self) -> bool:
        return self._sent_picture and self._sees

    @property
    def flags(self) -> set[str]:
        refused = self._sent_picture and not self._sees
        return self._reader.flags | ({"vision_unavailable"} if refused else set())

    def read(
        self,
        name: str,
        *,
        pages: Any = None,
        times: Any = None,
        question: str = "",
        is_preview: bool = False,
        chars: float = math.inf,
        section: str = "",
    ) -> Document:
        """Of a long PDF, only `section` is read, or else a start of at least `chars`."""
        look = bool(self._config.vision_model) or self._sees
        path, folder = self._workspace.resolve(name), self._workspace.root
        source = Source(path, folder, page_numbers(pages), seconds_in(times), look)
        reader = replace(self._reader, parse=partial(parse_as_needed, self._parse, chars, section))
        document = reader.read(source, question, PREVIEW_SECONDS if is_preview else None)
        if document.is_abridged and not (is_preview or document.contents):
            document = self._reader.read(replace(source, load=False), question)
        self.pictures += [new for new in document.pictures if new not in self.pictures]
        return document

    def has(self, name: str) -> bool:
        return (self._workspace.root / name).is_file()

    def take_pictures(self) -> list[Image]:
        if not self.pictures:
            return []
        from tools.media.image import decode

        pictures, self.pictures = self.pictures[-MAX_PICTURES:], []
        self._sent_picture = True
        return list(map(decode, pictures))

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()
        self._workers.clear()

    @property
    def _sees(self) -> bool:
        """Whether to send pictures. Assume a server takes them, and a user's `Model` does not."""
        if self._config.vision is not None:
            return self._config.vision
        return info_of(self.model_for("step")).sees

    def call(
        self,
        file: Path,
        function: Callable[..., Any],
        *args: Any,
        model: Path | None = None,
        timeout: float = TIMEOUT,
    ) -> Any:
        """Like `run`, but reuse the result of the same call as long as `file` is unchanged."""
        status = file.stat()
        key = (function, args, status.st_mtime_ns, status.st_size)
        if key not in self._results:
            self._results[key] = self.run(function, *args, model=model, timeout=timeout)
        return self._results[key]

    def run(
        self,
        function: Callable[..., Any],
        *args: Any,
        model: Path | None = None,
        timeout: float = TIMEOUT,
    ) -> Any:
        """Run `function` in a sandboxed process, which may also read the folder `model`."""
        if model not in self._workers:
            # The Hub's cache holds a model as links to files elsewhere.
            readable = [model, *(entry.resolve() for entry in model.iterdir())] if model else []
            preload = _PRELOAD if next(_readers_made) else ""
            worker = Worker(self._workspace.root, self._check, readable, preload)
            # Another thread may get here too, and only one worker must be kept and started.
            self._workers.setdefault(model, worker)
        return self._workers[model].call(function, *args, timeout=timeout)

    def _parse(self, source: Source) -> Document:
        return Document(**self.call(source.path, parse_to_json, source))

    def _transcribe(self, path: Path, seconds: float) -> str:
        from agent.models.remote.hosted_speech import CHUNK_SECONDS, transcribe_hosted
        from tools.media import recording, speech

        name = self._config.speech_model
        if name.partition(":")[0] == "local":
            model = speech.find_model(name, hub_token(self._config))
            timeout = TIMEOUT + 2 * seconds
            call = partial(self.call, path, model=model, timeout=timeout)
            return str(call(speech.transcribe, path, seconds, model))
        lines = []
        for start in range(0, math.ceil(seconds), CHUNK_SECONDS):
            sound = self.call(path, recording.wav, path, start, min(CHUNK_SECONDS, seconds - start))
            with _optional_model():
                main = self.model_for("step")
                request = partial(transcribe_hosted, self._config, sound, main.cancel)
                heard = main.record.once("speech", digest(sound), request)
            lines += [(start + time, text) for time, text in heard]
        return speech.timed(lines)

    def _ask(self, prompt: str, pictures: Sequence[str]) -> str:
        from tools.media.image import decode

        with _optional_model():
            asked = message("user", prompt, map(decode, pictures))
            reply = self.model_for("vision").generate([asked])
        return drop_reasoning(text_of(reply))


@contextmanager
def _optional_model() -> Iterator[None]:
    """Let the task go on if a media model fails. Account errors stop it, so no guess is saved."""
    try:
        yield
    except AccountError:
        raise
    except (ModelError, InputError) as error:
        raise MediaModelError(str(error)) from error
