"""Find an installed Chrome, Edge or Chromium."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.web.http.errors import warn_once

OFF = "off"
_WITH_LIBRARIES = "--with-deps " if sys.platform == "linux" else ""
INSTALL = f"python -m playwright install {_WITH_LIBRARIES}chromium"
_COMMANDS = (
    "chromium google-chrome google-chrome-stable microsoft-edge chromium-browser chrome msedge"
)
_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_PLAYWRIGHT_PROGRAMS = ("chrome", "chrome.exe", "*.app/Contents/MacOS/*")


def find_browser(setting: str | None = None) -> str | None:
    """Return the browser's path, or None.

    `setting` is a path, a command or `off`. If it is unset, the usual places are searched.
    """
    if not setting:
        return next(filter(None, map(shutil.which, _usual_places())), None)
    if setting.lower() == OFF:
        return None
    if not (path := shutil.which(str(Path(setting).expanduser()))):
        warn_once(f"There is no browser, since the setting browser names no program: {setting}")
    return path


def _usual_places() -> Iterator[str]:
    yield from _COMMANDS.split()
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        yield from (str(folder / f"{app}.app/Contents/MacOS/{app}") for app in _MAC_APPS)
    for root in filter(None, map(os.environ.get, _WINDOWS_FOLDERS)):
        yield from (str(Path(root, program)) for program in _WINDOWS_PROGRAMS)
    for program in _PLAYWRIGHT_PROGRAMS:
        downloaded = _playwright_folder().glob(f"chromium-*/chrome-*/{program}")
        yield from map(str, sorted(downloaded, reverse=True))


def _playwright_folder() -> Path:
    """Where the command in `INSTALL` puts its browser."""
    caches = {"darwin": Path.home() / "Library/Caches", "win32": os.environ.get("LOCALAPPDATA")}
    cache = caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or Path(cache, "ms-playwright"))
