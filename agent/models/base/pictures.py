"""Encode pictures within providers' size limits: drawings as PNG, and photographs as JPEG."""

import base64
import io

from PIL import Image, ImageChops

from tools.base.limits import MAX_SIDE

PICTURE_BYTES = 600_000
"""The limit for one picture, in base64. Five of them fit the 4 MB that Groq accepts."""


def data_url(picture: Image.Image, most_bytes: int = PICTURE_BYTES) -> str:
    """The result is kept with the picture, since every later step sends it again."""
    known: dict[int, str] = vars(picture).setdefault("data_urls", {})
    if most_bytes not in known:
        known[most_bytes] = _data_url(picture, most_bytes)
    return known[most_bytes]


def _data_url(picture: Image.Image, most_bytes: int) -> str:
    picture = _on_white(picture)
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    if _is_drawing(picture) and len(url := _encode(picture, "PNG")) <= most_bytes:
        return url
    while True:
        for quality in (88, 75):
            url = _encode(picture, "JPEG", quality=quality)
            if len(url) <= most_bytes or max(picture.size) <= 64:
                return url
        side = int(max(picture.size) * min((most_bytes / len(url)) ** 0.5, 0.9))
        picture.thumbnail((side, side))


def _on_white(picture: Image.Image) -> Image.Image:
    """Return an RGB copy on a white background, because JPEG has no transparency."""
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    white = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(white, picture.convert("RGBA")).convert("RGB")


def _is_drawing(picture: Image.Image) -> bool:
    """Whether most pixels equal their neighbour, as in text and charts, which JPEG would blur."""
    grey = picture.convert("L")
    unchanged = ImageChops.difference(grey, ImageChops.offset(grey, 1, 1)).histogram()[0]
    return unchanged > 0.6 * picture.width * picture.height


def _encode(picture: Image.Image, kind: str, **options: int) -> str:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"
