"""Find the GGUF file behind `local` or `local:REPO_OR_PATH`, downloading or converting it once."""

import glob
import hashlib
import logging
import re
from contextlib import suppress
from pathlib import Path

from huggingface_hub import (
    hf_hub_download,
    list_repo_files,
    snapshot_download,
    try_to_load_from_cache,
)
from huggingface_hub.errors import LocalEntryNotFoundError

from tools.base.errors import InputError
from tools.base.hub import (
    HubRefusedError,
    convert_once,
    converted_path,
    downloading,
    first_available,
)

logger = logging.getLogger(__name__)

DEFAULT = "unsloth/Qwen3.5-4B-GGUF/Qwen3.5-4B-Q4_K_M.gguf"
DEFAULT_PROJECTOR = "unsloth/Qwen3.5-4B-GGUF/mmproj-F16.gguf"
FALLBACK = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
FOR_THE_WEB = "HuggingFaceTB/SmolLM3-3B"  # Not the fallback, since it is twice as large and slow.
_ON_HUB = re.compile(r"\w[\w.-]*/[\w.-]+(?<!\.gguf)(?:/.+\.gguf)?")
# What a checkpoint may have beside its weights, its config.json and its tokenizer.json.
_OPTIONAL = (
    "tokenizer_config.json",
    "chat_template.jinja",
    "chat_template.json",
    "preprocessor_config.json",
    "model.safetensors.index.json",
)
_PREFERRED = ("q4_k_m", "q4_k_s", "q4_0", "q5_k_m", "q8_0")


def default_weights(token: str | None) -> tuple[str, Path]:
    """The default model's name and file, or the fallback's if the default is unavailable."""
    have_fallback = converted_gguf(FALLBACK).exists()
    found = first_available(
        DEFAULT, FALLBACK, lambda name: find_weights(name, token), have_fallback
    )
    if found[0] == FALLBACK:
        logger.warning("For questions about the web, use --model local:%s (6 GB).", FOR_THE_WEB)
    return found


def find_weights(source: str, token: str | None) -> Path:
    """Find the GGUF file for `source`: a file, a folder, `org/repo` or `org/repo/file.gguf`."""
    path = Path(source).expanduser()
    if path.exists():
        return path if path.is_file() else _from_folder(path)
    if not _ON_HUB.fullmatch(source):
        raise InputError(f"{source} is neither a file, a folder nor a Hub repository (org/name).")
    with downloading(source):
        return from_hub(source, token)


def from_hub(source: str, token: str | None) -> Path:
    """The file for `org/repo` or `org/repo/file`. The network is used only if it is not cached."""
    return _cached(source) or _download(source, token)


def find_projector(source: str, weights: Path, token: str | None) -> Path | None:
    """Find the vision projector: the default model's, a converted one, or one beside `weights`."""
    if source == DEFAULT:
        return find_weights(DEFAULT_PROJECTOR, token)
    if _projector_of(weights).exists():
        return _projector_of(weights)
    beside = sorted(weights.parent.glob("*.gguf"))
    projectors = [path for path in beside if "mmproj" in path.name]
    # If the folder holds several models, we cannot tell which one a projector belongs to.
    return projectors[0] if len(beside) == 2 and projectors else None


def parameter_count(weights: Path) -> int:
    """Count the parameters in all of a model's files. This takes seconds, so it is cached."""
    from gguf import GGUFReader

    pattern = re.sub(r"-\d{5}-of-", "-?????-of-", glob.escape(weights.name))
    pieces = sorted(weights.parent.glob(pattern))
    kept = converted_path(f"{_identity(pieces)}.parameters")
    with suppress(OSError, ValueError):
        return int(kept.read_text(encoding="utf-8"))
    try:
        count = sum(tensor.n_elements for piece in pieces for tensor in GGUFReader(piece).tensors)
    except (ValueError, IndexError):  # llama.cpp says what is wrong when it loads the file.
        return 0
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(str(count), encoding="utf-8")
    return count


def converted_gguf(name: str) -> Path:
    return converted_path(f"{name}.Q8_0.gguf")


def needs_download(source: str) -> bool:
    is_on_hub = bool(_ON_HUB.fullmatch(source)) and not Path(source).expanduser().exists()
    return is_on_hub and not _cached(source)


def _cached(source: str) -> Path | None:
    """Find an already downloaded file without using the network."""
    repo, file = _repo_and_file(source)
    if file:
        cached = try_to_load_from_cache(repo, file)
        return Path(cached) if isinstance(cached, str) else None
    if converted_gguf(repo).exists():
        return converted_gguf(repo)
    with suppress(LocalEntryNotFoundError):
        folder = snapshot_download(repo, allow_patterns="*.gguf", local_files_only=True)
        if chosen := _choose_gguf([path.name for path in Path(folder).iterdir()]):
            return Path(folder, chosen)
    return None


def _repo_and_file(source: str) -> tuple[str, str]:
    owner, name, *file = source.split("/", 2)
    return f"{owner}/{name}", "".join(file)


def _download(source: str, token: str | None) -> Path:
    repo, file = _repo_and_file(source)
    if not file:
        with suppress(HubRefusedError), downloading(repo):  # A mirror may refuse to list its files.
            file = _choose_gguf(list_repo_files(repo, token=token)) or ""
    if file:
        return Path(hf_hub_download(repo, file, token=token))
    return _convert(_download_checkpoint(repo, token), converted_gguf(repo))


def _download_checkpoint(repo: str, token: str | None) -> Path:
    from agent.models.embedded.convert import check_convertible, read_json

    config = Path(hf_hub_download(repo, "config.json", token=token))
    check_convertible(read_json(config), repo)
    for name in _OPTIONAL:
        with suppress(HubRefusedError), downloading(repo):
            hf_hub_download(repo, name, token=token)
    index = config.with_name("model.safetensors.index.json")
    shards = read_json(index)["weight_map"].values() if index.exists() else ["model.safetensors"]
    for name in ("tokenizer.json", *sorted(set(shards))):
        hf_hub_download(repo, name, token=token)
    return config.parent


def _convert(folder: Path, target: Path) -> Path:
    """Convert a checkpoint. The text model comes last, because its file marks the work as done."""
    from agent.models.embedded.convert import convert, convert_projector, read_json

    if read_json(folder / "config.json").get("model_type") == "smolvlm":
        convert_once(convert_projector, folder, _projector_of(target))
    return convert_once(convert, folder, target)


def _projector_of(weights: Path) -> Path:
    return weights.with_suffix(".projector")


def _from_folder(folder: Path) -> Path:
    if chosen := _choose_gguf([file.name for file in folder.iterdir()]):
        return folder / chosen
    shards = sorted(folder.glob("*.safetensors"))
    if not shards:
        raise InputError(f"{folder} holds no .gguf or .safetensors file.")
    return _convert(folder, converted_gguf(_identity(shards)))


def _identity(files: list[Path]) -> str:
    identity = repr([(file.resolve(), file.stat().st_mtime) for file in files])
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def _choose_gguf(files: list[str]) -> str | None:
    """Pick a GGUF file, preferably four-bit. Skip projectors and pieces of a split model."""
    whole = sorted(name for name in files if re.fullmatch(r"(?!.*(?:mmproj|-of-)).*\.gguf", name))
    preferred = (name for bits in _PREFERRED for name in whole if bits in name.lower())
    return next(preferred, whole[0] if whole else None)
