"""Images, including those in documents and videos: their text, and a copy for a vision model."""

import base64
import io
from dataclasses import dataclass, field
from pathlib import Path

import pi_heif
from PIL import Image, ImageOps

from tools.base import limits
from tools.base.document import Document, Source
from tools.base.errors import InputError
from tools.base.limits import MAX_SIDE
from tools.media.ocr import read_clear_text, read_text

pi_heif.register_heif_opener()


def read(source: Source) -> Document:
    if not source.ocr:
        return Document(f"Read it with read_file({source.name!r}).", "image")
    with _open(source.path) as image:
        count = getattr(image, "n_frames", 1)
        kind = f"image of {image.width} x {image.height} pixels"
        chosen = source.chosen_pages(count)
        sections, pictures = [], []
        for number in chosen[: limits.PICTURES_PER_CALL]:
            image.seek(number - 1)
            frame = _upright(image)
            heading = f"## Frame {number} of {count}\n" if count > 1 else ""
            sections.append(heading + text_in(frame, seen=source.look))
            pictures += [encode(frame)] if source.look else []
    if len(chosen) > limits.PICTURES_PER_CALL:
        sections.append("(Ask for the other frames with pages=.)")
    return Document("\n\n".join(sections), kind, pictures=pictures, visual=True)


def text_in(image: Image.Image, *, seen: bool = False) -> str:
    """The OCR text. If a vision model also gets the picture (`seen`), doubtful text is omitted."""
    if text := read_clear_text(image) if seen else read_text(image):
        return f"Text in the picture, read by OCR:\n{text}"
    return "(A picture.)" if seen else "OCR found no text in the picture."


def encode(image: Image.Image) -> str:
    smaller, png = image.copy(), io.BytesIO()
    smaller.thumbnail((MAX_SIDE, MAX_SIDE))
    smaller.save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()


def decode(picture: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(picture)), formats=["PNG"]).convert("RGB")


@dataclass
class Embedded:
    """The pictures in a document. Each is saved as a file, and the first few are read."""

    source: Source
    count: int = 0
    pictures: list[str] = field(default_factory=list)
    visual: bool = False

    def add(self, data: bytes, extension: str, description: str, label: str = "") -> str:
        """The Markdown that replaces the picture."""
        self.count += 1
        saved = self.source.extra(f"picture{label}-{self.count}.{extension}")
        saved.path.write_bytes(data)
        link = f"![{' '.join(description.split())}]({saved.name})"
        if self.count > limits.PICTURES_PER_CALL or not self.source.ocr:
            return f"{link}\n(Call read_file on this picture to read it.)"
        try:
            picture = read(saved)
        except (InputError, OSError):  # For example, a Windows metafile (WMF or EMF).
            return f"{link}\n(This picture cannot be read.)"
        self.pictures += picture.pictures
        self.visual = True
        return f"{link}\n{picture.text}"


def _open(path: Path) -> Image.Image:
    try:
        image = Image.open(path)
        pixels = image.width * image.height
    except Image.DecompressionBombError:
        pixels = limits.MAX_PIXELS + 1
    limits.check(path.name, pixels, limits.MAX_PIXELS, "pixels")
    return image


def _upright(image: Image.Image) -> Image.Image:
    """The image as a viewer shows it: rotated by its EXIF tag, and white where transparent."""
    turned = ImageOps.exif_transpose(image)
    if turned.mode.startswith("I;16"):
        turned = turned.convert("I").point(lambda value: value / 256)
    turned.thumbnail((4000, 4000))
    return Image.alpha_composite(
        Image.new("RGBA", turned.size, "white"), turned.convert("RGBA")
    ).convert("RGB")
