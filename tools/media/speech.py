"""Speech to text on this computer, with faster-whisper."""

from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from tools.base.cpu import usable_cores
from tools.base.errors import MediaModelError
from tools.media.clock import clock
from tools.media.recording import samples

DEFAULT = "Systran/faster-whisper-small"
FALLBACK = "openai/whisper-base"
WINDOW = 1800  # Seconds held in memory at a time.


@lru_cache
def find_model(name: str, token: str | None = None) -> Path:
    """The model's folder for `local` or `local:REPO_OR_FOLDER`, downloaded or converted once."""
    from tools.base.hub import DownloadError, converted_path, first_available

    find = partial(_find, token=token)
    try:
        if source := name.removeprefix("local").removeprefix(":"):
            return find(source)
        return first_available(DEFAULT, FALLBACK, find, converted_path(FALLBACK).exists())[1]
    except (DownloadError, ValueError) as error:
        raise MediaModelError(str(error)) from error


def transcribe(path: Path, seconds: float, model: Path) -> str:
    """The first `seconds` of a recording, with a time before each line."""
    lines = []
    for start in range(0, int(seconds) + 1, WINDOW):
        sound = samples(path, start, min(WINDOW, seconds - start)).astype("float32") / 2**15
        # Whisper invents words during silence, so `vad_filter` passes it only speech.
        segments, _ = _load(model).transcribe(sound, vad_filter=True) if len(sound) else ((), None)
        lines += [(start + segment.start, segment.text) for segment in segments]
    return timed(lines)


def timed(lines: Iterable[tuple[float, str]]) -> str:
    return "\n".join(f"[{clock(start)}] {text.strip()}" for start, text in lines if text.strip())


def _find(source: str, token: str | None) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    from tools.base.hub import convert_once, converted_path, downloading

    folder = Path(source).expanduser()
    if (folder / "model.bin").is_file():
        return folder.resolve()
    if folder.exists() or folder.is_absolute():
        raise MediaModelError(f"{source} is not a faster-whisper model: it holds no model.bin.")
    if converted_path(source).exists():
        return converted_path(source)
    with downloading(source):
        config = Path(hf_hub_download(source, "config.json", token=token))
        is_original = "WhisperForConditionalGeneration" in config.read_text(encoding="utf-8")
        files = ["*config.json", "tokenizer.json", "vocabulary.*", "model.bin", "model.safetensors"]
        folder = Path(snapshot_download(source, allow_patterns=files, token=token))
    if not is_original:
        return folder

    from tools.media.whisper_convert import convert

    return convert_once(convert, folder, converted_path(source))


@lru_cache(maxsize=1)
def _load(model: Path) -> Any:
    from faster_whisper import WhisperModel

    threads = min(usable_cores(), 8)
    try:
        return WhisperModel(str(model), "cpu", compute_type="int8", cpu_threads=threads)
    except (RuntimeError, ValueError, OSError) as error:
        raise MediaModelError(f"{model.name} could not be loaded: {error}") from error
