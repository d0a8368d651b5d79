"""Task sets and their attachments on the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import (
    HfApi,
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from eval.tasks.files import read_rows
from tools.base.errors import GaiaError, InputError

GAIA = "gaia-benchmark/GAIA"
GAIA_REVISION = "682dd723ee1e1697e00360edccf2366dc8418dd9"
GAIA_CONFIG = "2023_all"
GAIA_SPLITS = ("validation", "test")
TOKENS_URL = "https://huggingface.co/settings/tokens"


@dataclass(frozen=True)
class HubDataset:
    """A dataset on the Hub. Only `token` is sent, and never the token saved on this computer."""

    token: str | None = field(repr=False)
    name: str = GAIA
    revision: str | None = GAIA_REVISION
    cache: Path | None = None
    """None means the Hub's default cache. A cached file is returned without an access check."""
    config: str | None = GAIA_CONFIG

    def pinned(self) -> "HubDataset":
        """The same dataset at one commit, so that its rows and its files belong together."""
        if (self.name, self.revision) == (GAIA, GAIA_REVISION):
            return self
        with self._explained(f"revision {self.revision}" if self.revision else "the task list"):
            api = HfApi(token=self.token or False)
            info = api.dataset_info(self.name, revision=self.revision, timeout=30)
            # Check access here, because `datasets` would hide the reason for a refusal.
            if info.gated:
                api.auth_check(self.name, repo_type="dataset")
        declared = (info.card_data and info.card_data.get("configs")) or []
        like_gaia = any(config.get("config_name") == GAIA_CONFIG for config in declared)
        return replace(self, revision=info.sha, config=GAIA_CONFIG if like_gaia else None)

    def rows(self, split: str) -> list[dict[str, Any]]:
        if self.name != GAIA:
            return self._load(split)
        if split not in GAIA_SPLITS:
            raise InputError(f"GAIA has no split {split}. Use {' or '.join(GAIA_SPLITS)}.")
        path = f"2023/{split}/metadata.parquet"
        # Fetch first, because `datasets` would hide the reason for a refusal.
        copy = self.fetch(path)
        try:
            self._reach(path)
        except GaiaError:
            return [row for _, row in read_rows(copy)]
        return self._load(split)

    def fetch(self, path: str) -> Path:
        """A file of the dataset, from the cache if it is there."""
        place: dict[str, Any] = {
            "repo_type": "dataset",
            "revision": self.revision,
            "cache_dir": self.cache,
        }
        if not try_to_load_from_cache(self.name, path, **place):
            self._reach(path)
        with self._explained(path):
            return Path(hf_hub_download(self.name, path, token=self.token or False, **place))

    def cached_rows(self) -> list[Path]:
        """The files and folders of the two libraries' caches that hold the dataset's rows."""
        folder = f"datasets--{self.name.replace('/', '--')}"
        downloads = Path(self.cache or constants.HF_HUB_CACHE, folder)
        # In GAIA's layout the other files are attachments, which an agent may fetch itself.
        files = sorted(downloads.rglob("metadata*")) if self.config else [downloads]
        return [*files, self._tables()]

    def _tables(self) -> Path:
        """One folder a revision: offline, `datasets` takes the newest copy of any revision."""
        import datasets

        return Path(self.cache or datasets.config.HF_DATASETS_CACHE, str(self.revision))

    def _reach(self, path: str) -> None:
        """Fail at once if there is no network. The libraries would retry for half a minute."""
        url = hf_hub_url(self.name, path, repo_type="dataset", revision=self.revision)
        # An HTTP error still shows that the Hub can be reached.
        with self._explained(path), suppress(HfHubHTTPError):
            get_hf_file_metadata(url, token=self.token or False)

    def _load(self, split: str) -> list[dict[str, Any]]:
        import datasets

        # Counting would send a request to a host other than the Hub.
        datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
        datasets.disable_progress_bars()
        with self._explained(f"the {split} split"):
            table = datasets.load_dataset(
                self.name,
                self.config,
                split=split,
                revision=self.revision,
                token=self.token or False,
                cache_dir=str(self._tables()),
            )
        return list(table.to_list())

    @contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The two libraries wrap a failure in errors of many types.
            raise self._explain(error, what) from error

    def _explain(self, error: Exception, what: str) -> GaiaError:
        causes = list(_causes(error))
        replies = (cause for cause in causes if isinstance(cause, HfHubHTTPError))
        status = next((reply.response.status_code for reply in replies), None)
        page = f"https://huggingface.co/datasets/{self.name}"
        # Without a token, the Hub does not reveal whether a dataset exists.
        unless = "" if self.name == GAIA else ", if it exists (no local file has that name)"
        if status == 401 and not self.token:
            return GaiaError(
                f"{self.name} needs a Hugging Face token{unless}.",
                f"Accept its terms at {page}, then run `hf auth login` or set HF_TOKEN.",
            )
        if status == 401:
            return GaiaError(
                f"The Hub refused your token for {self.name}.", f"Make a new one at {TOKENS_URL}."
            )
        if status == 403:
            return GaiaError(
                f"Your account has not accepted the terms of {self.name}.",
                f"Accept them at {page}. "
                "A fine-grained token also needs read access to gated repositories.",
            )
        if status == 404:
            return InputError(f"Cannot find {what} of {self.name}, here or on the Hub.")
        offline = ConnectionError | httpx2.TransportError | LocalEntryNotFoundError
        if status or any(isinstance(cause, offline) for cause in causes):
            reason = f"answered HTTP {status}" if status else "cannot be reached"
            return GaiaError(
                f"The Hub {reason}, and {what} of {self.name} is not in the cache.",
                "Check the network and try again, or name a folder that holds a copy.",
            )
        kind = GaiaError if isinstance(error, OSError) and error.errno else InputError
        return kind(f"Cannot load {what} of {self.name}: {' '.join(str(error).split())[:300]}")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
