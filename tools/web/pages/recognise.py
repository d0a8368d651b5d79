"""Recognise what a reply holds from its body, since its status and content type can be wrong."""

import json
import re
from contextlib import suppress
from typing import Any, Literal

from tools.base.settings import package_data
from tools.html.links import without_links
from tools.web.http.client import Reply
from tools.web.http.errors import WebError

_HTML = re.compile(
    r"(?i)\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)"
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_NEEDS_SCRIPTS = re.compile(
    r"(?im)^.*(?:(?:enable|requires?|turn on|need) javascript"
    r"|javascript is (?:disabled|required)).*"
)
_SIGNS = package_data(__file__, "walls.yaml")
_WALL = re.compile("|".join(_SIGNS["phrases"]), re.IGNORECASE)
_QUOTED = re.compile(
    r"[\"\u201c`][^\"\u201c\u201d`\n]{1,200}[\"\u201d`]|(?<!\w)'[^'\n]{1,200}'(?!\w)"
)
_WALL_MARKUP = list(map(re.compile, _SIGNS["markup"]))  # Each alone is quicker than all at once.
_WALL_TITLE = re.compile(rf"(?:{'|'.join(_SIGNS['titles'])})\W*", re.IGNORECASE)
# A form's description, or a long token: neither is text for a reader.
_NOT_FOR_READING = re.compile(r"(?m)^Form \d+: .*(?:\n  .*)*|[!-~]{80,}")
_SCRIPT = re.compile(r"(?is)<script\b[^<>]*>(.*?)(?:</script|\Z)")
_SENTENCE = re.compile(r"\b(?:[^\W_]{1,20},? ){6,60}+[^\W_]{1,20}[.!?]")
_ARTICLE_BODY = re.compile(r'articleBody(?<="articleBody)"\s*:\s*"')  # Pages are full of quotes.
_PAYWALL = re.compile(r"access (?:through|via) your institution|preview of subscription content")
_SHELL = re.compile(r"(?im)^[^\w\n]{0,20}(?:loading|please wait)\b[\w ]{0,20}[^\w\n]{0,20}$")
_ABSTRACT = re.compile(r"(?im)^[^\w\n]{0,9}(?:abstract|summary)\b")
_EMPTY_ROOT = re.compile(
    r"(?i)<(div|main|app-root)\b(?:[^<>]*\bid=[\"']?(?:root|app|__next|__nuxt)\b|(?<=app-root))"
    r"[^<>]*>\s*</\1>"
)
# A table with no rows, or a placeholder that a script will replace.
_EMPTY_PART = re.compile(
    rf"{_EMPTY_ROOT.pattern}|<(tbody|table)\b[^<>]*>\s*</\2>|<td\b[^<>]*>\s*loading\W{{0,4}}<"
)
_PLACEHOLDER = re.compile(
    r"role=[\"']?(?:rowgroup[^<>]{0,500}></|progressbar(?![^<>]{0,500}valuenow))"
)
_HAS_SCRIPT = re.compile(r"(?i)<script")
_COMPLAINT = re.compile(r"(?i)\berror\b|rate.?(?:limit|exceeded)|too many requests|try again later")
_ERROR_KEY = re.compile(r"(?i)errors?(?:[_ ]?(?:message|code))?")
_MOST_MARKUP = 200_000
_MOST_SCRIPT = 2**20
_LONGEST_WALL = 4000
_SHORT = 1500
_VERY_SHORT = 300

Obstacle = Literal["shell", "wall", "paywall"]


def kind_of(reply: Reply) -> str:
    """Return "html", "json", "text" or "binary". The body decides, as Content-Type can be wrong."""
    start = reply.decode(reply.body[:4096])
    if _HTML.match(start):
        return "html"
    if _is_pdf(reply) or len(_CONTROL.findall(start)) > max(len(start) // 50, 1):
        return "binary"
    if start.lstrip().startswith(("{", "[")) and _json_in(reply) is not None:
        return "json"
    if "json" in reply.content_type:  # Such as JSON Lines.
        return "json"
    return "html" if "html" in reply.content_type and "<" in start else "text"


def is_failure(reply: Reply, kind: str) -> bool:
    if kind == "binary":
        return is_cut_off(reply)
    if kind == "json":
        return _is_json_error(reply)
    return len(reply.body) < _SHORT and is_complaint(reply.text)


def is_complaint(text: str) -> bool:
    return len(text) < _VERY_SHORT and bool(_COMPLAINT.search(text) or _WALL.search(text))


def is_cut_off(reply: Reply) -> bool:
    """Whether the reply is a truncated PDF, which often opens and so would seem complete."""
    return _is_pdf(reply) and b"%%EOF" not in reply.body[-4096:]


def _is_pdf(reply: Reply) -> bool:
    return reply.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def _json_in(reply: Reply) -> Any:
    try:
        return reply.json()
    except WebError:
        return None


def _is_json_error(reply: Reply) -> bool:
    match _json_in(reply):
        case dict(data):
            said_no = any(data.get(key) is False for key in ("ok", "success"))
            status = str(data.get("status")).lower()
            has_error = any(value for key, value in data.items() if _ERROR_KEY.fullmatch(key))
            return said_no or has_error or bool(re.fullmatch(r"error|fail\w*|[45]\d\d", status))
        case None:  # JSON that does not parse is truncated, unless it is JSON Lines.
            return not re.search(r"[}\]]\s*\n[{\[].*[}\]]\s*$", reply.text[-100_000:])
    return False


def obstacle(title: str, words: str, html: str) -> Obstacle | None:
    """Return what hides the page's content, if anything. `words` is its text without menus or URLs.

    A shell is an empty page that scripts fill in. A wall is a captcha, login or error page. A
    paywall shows only the start, such as an abstract.
    """
    if _PAYWALL.search(words.lower()):
        return "paywall"
    length = -len("\n\n")
    for paragraph in words.split("\n\n"):
        if (length := length + len(_NOT_FOR_READING.sub("", f"\n\n{paragraph}"))) >= _LONGEST_WALL:
            return None
    signs = filter(None, (markup.search(html, 0, _MOST_MARKUP) for markup in _WALL_MARKUP))
    sign = min(signs, key=re.Match.start, default=None)
    if sign and sign[0] not in words:  # A page about block pages may quote their markup.
        return "wall"
    if length >= _SHORT:
        return None
    if _WALL_TITLE.fullmatch(title):
        return "wall"
    # Many complete pages also ask for JavaScript.
    words, asks_for_scripts = _NEEDS_SCRIPTS.subn("", words)
    if _WALL.search(_QUOTED.sub("", f"{title}\n{words}")):
        return "paywall" if len(words) > _VERY_SHORT and _ABSTRACT.search(words) else "wall"
    has_scripts = _HAS_SCRIPT.search(html)
    if asks_for_scripts or is_loading(words):
        return "shell" if len(words.strip()) < _VERY_SHORT else None
    if has_scripts and len(words.strip()) < (_VERY_SHORT if _EMPTY_ROOT.search(html) else 30):
        return "shell"
    return None if words.strip() else "wall"


def is_partly_scripted(words: str, html: str) -> bool:
    """Whether scripts seem to fill in some of a page that has other text too."""
    if not _HAS_SCRIPT.search(html):
        return False
    return bool(is_loading(words) or _EMPTY_PART.search(html) or _PLACEHOLDER.search(html))


def has_text_in_scripts(words: str, body: str, html: str) -> bool:
    """Whether scripts hold an article that the page lacks, or more prose than the page shows.

    `words` is all of the page's text, and `body` is its content, with the links marked.
    """
    if start := _ARTICLE_BODY.search(html):
        with suppress(ValueError):
            article, _ = json.JSONDecoder(strict=False).raw_decode(html, start.end() - 1)
            wanted = set(re.findall(r"\w+", re.sub(r"<[^<>]*>|&#?\w+;", " ", article)))
            if 2 * len(wanted - set(re.findall(r"\w+", words))) > len(wanted):
                return True
    length = 0
    for paragraph in body.split("\n\n"):
        if (length := length + len(" ".join(without_links(paragraph).split()))) >= _SHORT:
            return False
    sentences = {*_SENTENCE.findall(" ".join(_SCRIPT.findall(html))[:_MOST_SCRIPT])}
    unseen = sum(len(sentence) for sentence in sentences if sentence not in words)
    return unseen > max(length, _VERY_SHORT // 3)


def is_loading(words: str) -> bool:
    return bool(_SHELL.search(words))
