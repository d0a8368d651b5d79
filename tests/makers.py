"""Files for the readers' tests, written by other programs than the ones that read them."""

import atexit
import shutil
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.helpers import skip_outside_ci


def run(program, *args):
    if not shutil.which(program):
        skip_outside_ci(f"{program} is not installed.")
    subprocess.run([program, *map(str, args)], check=True, capture_output=True)


@cache
def _profile():
    """LibreOffice takes longer to make a profile than to convert a file, so a process has one."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def formats(*extensions):
    """Parameters for a test of a file as it is (""), and as LibreOffice saves it, which is slow."""
    return ["", *(pytest.param(extension, marks=pytest.mark.slow) for extension in extensions)]


def libreoffice(path, extension):
    """Open `path` in LibreOffice and save it as `extension`."""
    folder = path.parent / "libreoffice"
    own = f"-env:UserInstallation={_profile().as_uri()}"
    run("soffice", own, "--headless", "--convert-to", extension, "--outdir", folder, path)
    return folder / f"{path.stem}.{extension.partition(':')[0]}"


def picture(*rows, size=(900, 320)):
    """Black text on white. A row is a string, or a tuple of cells."""
    image = Image.new("RGB", size, "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(36)
    for y, row in enumerate(rows):
        for x, cell in enumerate([row] if isinstance(row, str) else row):
            draw.text((40 + 300 * x, 30 + 60 * y), cell, "black", font)
    return image


def speech(path, text):
    run("espeak-ng", "-s", 140, "-w", path.with_suffix(".spoken.wav"), text)
    run("ffmpeg", "-y", "-i", path.with_suffix(".spoken.wav"), path)
    return path


def rezipped(path, changes):
    """A copy of a zip file in the working folder. `changes` maps members to functions on bytes."""
    copy = Path(f"changed{Path(path).suffix}").absolute()
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(copy, "w") as archive:
        members = {name: original.read(name) for name in original.namelist()}
        for name in members | changes:
            archive.writestr(name, changes.get(name, bytes)(members.get(name, b"")))
    return copy
