"""A MathML formula as one line of text."""

import re

from selectolax.lexbor import LexborNode

_MAX_DEPTH = 40
# How each element joins its children, which get brackets unless they are one number or letter.
_LAYOUTS = {
    "msup": "{}^{}",
    "mover": "{}^{}",
    "msub": "{}_{}",
    "munder": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "mfrac": "{}/{}",
    "mroot": "{}^(1/{})",
}
# The text that goes before, between and after any number of children.
_SEQUENCES = {
    "msqrt": ("sqrt(", " ", ")"),
    "mfenced": ("(", ", ", ")"),
    "mtable": ("[", "; ", "]"),
    "mtr": ("", ", ", ""),
}
_UNSEEN = ("annotation", "annotation-xml", "mphantom")
_INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")


def formula(math: LexborNode) -> str:
    """Return the formula as $...$, using the author's own TeX if the page has it."""
    tex = math.css_first('annotation[encoding="application/x-tex"]')
    text = math.attrs.get("alttext") or (tex.text() if tex else _written(math, 0))
    return f"${' '.join(text.split())}$"


def _written(node: LexborNode, depth: int) -> str:
    children = [child for child in node.iter() if child.tag not in _UNSEEN]
    if not children or depth > _MAX_DEPTH:
        return _INVISIBLE_OPERATORS.sub("", node.text(separator=" ")).strip()
    texts = [_written(child, depth + 1) for child in children]
    layout = _LAYOUTS.get(node.tag or "", "")
    if layout.count("{}") == len(texts):
        if node.attrs.get("linethickness") in ("0", "0px", "0pt"):
            layout = "{} choose {}"
        return layout.format(*map(_grouped, texts))
    if len(children) > 1:  # Two and a half must not read as 21/2.
        pairs = zip(children, texts, strict=True)
        texts = [f"({text})" if child.tag == "mfrac" else text for child, text in pairs]
    before, between, after = _SEQUENCES.get(node.tag or "", ("", " ", ""))
    return before + between.join(filter(None, texts)) + after


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[^\W_]+|[\d.]+|.|\([^()]*\)", text) else f"({text})"
