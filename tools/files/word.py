"""Word's docx: headings, lists, tables, footnotes and pictures."""

import re
from typing import Any

import mammoth
from markdownify import markdownify

from tools.files.document import Document, Source
from tools.media.image import Embedded

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
comment-reference => sup
"""


def read(source: Source) -> Document:
    embedded = Embedded(source)
    shown: list[str] = []

    def save(image: Any) -> dict[str, str]:
        with image.open() as file:
            extension = re.sub(r"\W", "", (image.content_type or "").rpartition("/")[2])
            shown.append(embedded.add(file.read(), extension or "bin", image.alt_text or ""))
        return {"src": f"picture:{len(shown) - 1}", "alt": ""}

    with source.path.open("rb") as file:
        options = {"style_map": _STYLES, "convert_image": mammoth.images.img_element(save)}
        html = mammoth.convert_to_html(file, **options).value
    text = markdownify(
        html,
        heading_style="ATX",
        bullets="-",
        table_infer_header=True,
        escape_underscores=False,
        escape_asterisks=False,
        keep_inline_images_in=["p", "td", "th", "h1", "h2", "h3"],
    )
    text = re.sub(r"!\[\]\(picture:(\d+)\)", lambda place: shown[int(place[1])], text)
    return Document(text, "Word document", pictures=embedded.pictures, visual=embedded.visual)
