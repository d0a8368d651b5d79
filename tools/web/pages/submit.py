"""Send data to a site: as it is given, or by filling in one of a page's forms."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

from requests.utils import requote_uri

from tools.base.errors import InputError
from tools.html.forms import describe, filled_in, pairs_of
from tools.web.http.addresses import as_url, site_of
from tools.web.http.errors import RefusedError, WebError
from tools.web.pages.page import Page, PageReader, WallError
from tools.web.pages.visit import Render, visit

_FORM_TYPE = "application/x-www-form-urlencoded"
_USE_THE_FORM = (
    "If the site has a form for this, give the address of the form's page, with form= and data=. "
    "That also sends its hidden values."
)


def post(reader: PageReader, url: str, data: Mapping[str, Any] | str, *, raw: bool) -> Page:
    """POST `data`. A string is sent unchanged, labelled as JSON or else as an encoded form."""
    if isinstance(data, str):
        is_json = data.lstrip().startswith(("{", "["))
        body, kind = data, "application/json" if is_json else _FORM_TYPE
    elif any(isinstance(value, Mapping) for value in data.values()):
        # A form cannot hold nested data.
        body, kind = json.dumps(data, default=str), "application/json"
    else:
        body, kind = urlencode(pairs_of(data)), _FORM_TYPE
    headers = {"Content-Type": kind, **_coming_from(url, url)}
    return _send(reader, url, raw, _USE_THE_FORM, data=body.encode(), headers=headers)


def submit(
    reader: PageReader,
    page: Page,
    number: int,
    data: Mapping[str, Any],
    *,
    raw: bool,
    render: Render | None = None,
) -> Page:
    """Send the page's form as a browser would, once `data` is entered."""
    forms = page.content["forms"] if page.content else []
    if not 1 <= number <= len(forms):
        listed = "\n".join(map(describe, forms))[:2000] or "It has no forms."
        raise InputError(f"This page has no form {number}. {listed}")
    form = forms[number - 1]
    action, pairs = as_url(form["action"]), filled_in(form, data)
    encoding = "utf-8" if page.encoding.startswith("utf") else page.encoding
    query = urlencode(pairs, encoding=encoding, errors="xmlcharrefreplace")
    if form["method"] == "GET":
        url = urlsplit(action)._replace(query=query).geturl()
        return visit(reader, url, raw=raw, render=render)
    headers, advice = _coming_from(page.url, action), "Read the form's page again, and check it."
    if form["is_multipart"]:
        fields = [
            (name, (None, text.encode(encoding, "xmlcharrefreplace"))) for name, text in pairs
        ]
        return _send(reader, action, raw, advice, files=fields, headers=headers)
    headers["Content-Type"] = _FORM_TYPE
    return _send(reader, action, raw, advice, data=query, headers=headers)


def _send(reader: PageReader, url: str, raw: bool, advice: str, **options: Any) -> Page:
    try:
        return reader.read(reader.web.post(url, **options), raw=raw)
    except WallError as wall:  # A valid reply to a form is often short enough to look like a wall.
        return wall.page if wall.page.text else wall.page.noting(str(wall))
    except RefusedError:
        raise
    except WebError as error:
        raise WebError(f"{error} {advice}", error.status) from error


def _coming_from(page: str, action: str) -> dict[str, str]:
    """Return the headers that sites check for forged requests. Other sites get only the origin."""
    parts, host = urlsplit(page), site_of(page)
    origin, is_same = f"{parts.scheme}://{host}", urlsplit(action).netloc == parts.netloc
    referrer = parts._replace(netloc=host).geturl() if is_same else f"{origin}/"
    return {"Origin": requote_uri(origin), "Referer": requote_uri(referrer)}
