"""E-books in EPUB."""

import posixpath
import re
from collections.abc import Iterator

from lxml import etree

from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.files.documents.marks import END, LOWERED, RAISED, Additions
from tools.files.documents.render import Renderer, convert
from tools.files.office.elements import Element, tag_of
from tools.files.office.package import Package, open_package

_RAISES = re.compile(r"vertical-align\s*:\s*(?:super|[1-9]\d%)|(?<![\w-])top\s*:\s*-0?\.[3-6]\d*em")


def read(source: Source) -> Document:
    additions = Additions()
    with open_package(source.path) as package:
        sheets = (package.read(part) for part in package if part.endswith(".css"))
        rules = b"}".join(sheets).decode("utf-8", "replace").split("}")
        selectors = " ".join(rule.partition("{")[0] for rule in rules if _RAISES.search(rule))
        classes = set(re.findall(r"\.([\w-]+)(?=\s*(?:,|$| \S))", selectors.strip()))
        for part in package:
            if part.lower().endswith((".xhtml", ".html", ".htm")):
                try:
                    package.replace(part, _marked(package.xml(part), classes))
                except etree.XMLSyntaxError:
                    additions.after.append(f"({part} is not well formed, and may lack some text.)")
        with reported_in(additions.after, "Its list of chapters"):
            additions.after += [f"({part} is missing from the file.)" for part in _missing(package)]
        parsed = convert(package.edited(), "epub", source)
    return Renderer(parsed, source, additions).document("e-book")


def _missing(package: Package) -> Iterator[str]:
    """The chapters that the book lists but lacks. anydoc skips them silently."""
    for listing in (part for part in package if part.endswith(".opf")):
        for item in package.xml(listing).iter("{*}item"):
            part = posixpath.normpath(f"{posixpath.dirname(listing)}/{item.get('href')}")
            if "html" in item.get("media-type", "") and part not in package:
                yield part.lstrip("/")


def _marked(root: Element, raising_classes: set[str]) -> Element:
    for element in root.iter("{*}sup", "{*}sub", "{*}span", "{*}a"):
        tag = tag_of(element)
        has_class = not raising_classes.isdisjoint(element.get("class", "").split())
        if tag in ("sup", "sub") or has_class or _RAISES.search(element.get("style", "")):
            element.text = f"{LOWERED if tag == 'sub' else RAISED}{element.text or ''}"
            element.tail = f"{END}{element.tail or ''}"
    return root
