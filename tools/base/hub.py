"""Get model files from the Hugging Face Hub."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from tools.base.errors import GaiaError
from tools.base.temporary import replacing

logger = logging.getLogger(__name__)


class DownloadError(GaiaError):
    """A model cannot be downloaded."""


class HubRefusedError(DownloadError):
    """The Hub answered, and will not serve this model."""


@contextmanager
def downloading(source: str) -> Iterator[None]:
    """Turn the Hub client's many errors into `HubRefusedError` or `DownloadError`."""
    try:
        yield
    except (OSError, httpx2.HTTPError) as error:
        # The client reports a 403 as a missing local file, with the reply as its cause.
        cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
        if isinstance(cause, HfHubHTTPError) and cause.response.status_code in (401, 403, 404, 451):
            raise HubRefusedError(
                f"The Hub refused {source} (HTTP {cause.response.status_code}).",
                "Check the name, and that your token may read it.",
            ) from error
        reason = str(cause or error).partition("\n")[0]
        raise DownloadError(
            f"Could not download {source}: {reason}",
            "Check the network and the free disk space, or name a copy with local:PATH.",
        ) from error


def first_available(
    default: str, fallback: str, find: Callable[[str], Path], have_fallback: bool
) -> tuple[str, Path]:
    """Return the name and path of the default model, or else of the fallback.

    The fallback is used if the Hub refuses the default, or if the download fails and the fallback
    is already cached.
    """
    try:
        return default, find(default)
    except DownloadError as error:
        if not isinstance(error, HubRefusedError) and not have_fallback:
            raise
        logger.warning("%s Using %s instead.", error.problem, fallback)
    return fallback, find(fallback)


def converted_path(name: str) -> Path:
    """Where a converted model is kept, beside the Hub's own cache."""
    return Path(constants.HF_ASSETS_CACHE, "gaia-agent", name.replace("/", "--"))


def convert_once(convert: Callable[[Path, Path], None], source: Path, target: Path) -> Path:
    """Convert `source` unless `target` exists. `target` appears only when it is complete."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.exists():
            with replacing(target) as draft:
                convert(source, draft)
    return target
