"""Find the GGUF file behind `local` or `local:REPO_OR_PATH`, downloading or converting it once."""

import hashlib
import logging
import re
from pathlib import Path

import httpx2
from filelock import FileLock
from huggingface_hub import (
    cached_assets_path,
    hf_hub_download,
    list_repo_files,
    snapshot_download,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from agent.answer import ModelUnavailableError
from tools.base.errors import InputError

logger = logging.getLogger(__name__)

DEFAULT = "unsloth/Qwen3.5-4B-GGUF/Qwen3.5-4B-Q4_K_M.gguf"
FALLBACK = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_PREFERRED = ("q4_k_m", "q4_k_s", "q4_0", "q5_k_m", "q8_0")


class RefusedError(ModelUnavailableError):
    """The Hub answered, and will not serve this model."""


def default_weights(token: str | None) -> tuple[str, Path]:
    """The default model's name and file, or the fallback's where the default cannot be had."""
    try:
        return DEFAULT, find_weights(DEFAULT, token)
    except ModelUnavailableError as error:
        if not isinstance(error, RefusedError) and not converted_path(FALLBACK).exists():
            raise
        logger.warning("%s Using %s instead.", str(error).splitlines()[0], FALLBACK)
        return FALLBACK, find_weights(FALLBACK, token)


def find_weights(source: str, token: str | None) -> Path:
    """`source` is a GGUF file, a folder, `org/repo`, or `org/repo/file.gguf`."""
    path = Path(source).expanduser()
    if path.exists():
        return path if path.is_file() else _from_folder(path)
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+(?<!\.gguf)(?:/.+\.gguf)?", source):
        raise InputError(f"{source} is neither a file, a folder nor a Hub repository (org/name).")
    try:
        return _from_hub(source, token)
    except (OSError, httpx2.HTTPError) as error:
        # The client reports a 403 as a missing local file, with the reply as its cause.
        cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
        if isinstance(cause, HfHubHTTPError) and cause.response.status_code in (401, 403, 404, 451):
            raise RefusedError(
                f"The Hub refused {source} (HTTP {cause.response.status_code}).\n"
                "Check the name, and that your token may read it."
            ) from error
        raise ModelUnavailableError(
            f"Could not download {source}: {str(cause or error).splitlines()[0]}\n"
            "Check the network and the free disk space, or use --model local:PATH."
        ) from error


def _from_hub(source: str, token: str | None) -> Path:
    owner, name, *file = source.split("/", 2)
    repo = f"{owner}/{name}"
    if file:
        cached = try_to_load_from_cache(repo, file[0])
        return Path(
            cached if isinstance(cached, str) else hf_hub_download(repo, file[0], token=token)
        )
    if converted_path(repo).exists():
        return converted_path(repo)
    if chosen := _choose_gguf(list_repo_files(repo, token=token)):
        return _from_hub(f"{repo}/{chosen}", token)

    from agent.models.convert import check_convertible, read_json

    check_convertible(read_json(Path(hf_hub_download(repo, "config.json", token=token))), repo)
    patterns = ["config.json", "tokenizer*.json", "chat_template.*", "model*.safetensors"]
    folder = snapshot_download(repo, allow_patterns=patterns, token=token)
    return _convert_once(Path(folder), converted_path(repo))


def _from_folder(folder: Path) -> Path:
    if chosen := _choose_gguf([file.name for file in folder.iterdir()]):
        return folder / chosen
    shards = [
        (file.resolve(), file.stat().st_mtime) for file in sorted(folder.glob("*.safetensors"))
    ]
    if not shards:
        raise InputError(f"{folder} holds no .gguf or .safetensors file.")
    return _convert_once(
        folder, converted_path(hashlib.sha256(repr(shards).encode()).hexdigest()[:16])
    )


def _choose_gguf(files: list[str]) -> str | None:
    whole = [
        name
        for name in sorted(files)
        if name.endswith(".gguf") and not re.search("mmproj|-of-", name)
    ]
    preferred = (
        name for quantization in _PREFERRED for name in whole if quantization in name.lower()
    )
    return next(preferred, whole[0] if whole else None)


def _convert_once(folder: Path, target: Path) -> Path:
    from agent.models.convert import convert

    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            convert(folder, target)
    return target


def converted_path(name: str) -> Path:
    return cached_assets_path("gaia-agent", "converted") / f"{name.replace('/', '--')}.Q8_0.gguf"
