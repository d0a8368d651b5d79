"""Encode pictures within providers' size limits: drawings as PNG, and photographs as JPEG."""

import base64
import io

from PIL import Image, ImageChops

from tools.base.limits import MAX_SIDE

REQUEST_BYTES = 3_000_000
"""The limit for all the pictures in one request, in base64. Groq accepts requests up to 4 MB."""
PICTURE_BYTES = REQUEST_BYTES // 5
"""The limit for one picture. It is fixed, so the picture is the same each time and is cached."""


def data_url(picture: Image.Image, most_bytes: int = PICTURE_BYTES) -> str:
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
