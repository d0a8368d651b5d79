"""Task sets and their attachments on the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx2
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from tools.base.errors import GaiaError

GAIA = "gaia-benchmark/GAIA"
GAIA_REVISION = "682dd723ee1e1697e00360edccf2366dc8418dd9"


@dataclass(frozen=True)
class HubDataset:
    """Only `token` is sent, and never this computer's own unless it is passed."""

    token: str | None = field(repr=False)
    name: str = GAIA
    revision: str | None = GAIA_REVISION
    cache: Path | None = None
    """The Hub's own unless it is set. What is in a cache is served without asking for access."""

    def fetch(self, path: str) -> Path:
        """A file of the dataset, from the cache if it is there."""
        with self._explained(path):
            return Path(
                hf_hub_download(
                    self.name,
                    path,
                    repo_type="dataset",
                    revision=self.revision,
                    cache_dir=self.cache,
                    token=self.token or False,
                )
            )

    @contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        try:
            yield
        except (OSError, httpx2.HTTPError) as error:
            # The client reports a 403 as a missing local file, with the reply as its cause.
            cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
            status = cause.response.status_code if isinstance(cause, HfHubHTTPError) else None
            page = f"https://huggingface.co/datasets/{self.name}"
            if status in (401, 403):
                raise GaiaError(f"{self.name} is gated. Accept its terms at {page}.") from error
            raise GaiaError(f"Could not get {what} of {self.name}: {cause or error}") from error
