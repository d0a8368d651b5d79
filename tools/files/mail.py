"""E-mail as eml or as Outlook's msg: the headers, the text, and each attachment read in turn."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from tools.base import limits
from tools.base.document import PART_CHARS, Document, Source
from tools.base.errors import reported_in
from tools.files.archive import read_members
from tools.files.detect import OLE
from tools.files.html import html_text

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
Attachments = list[tuple[str, bytes]]


def read(source: Source) -> Document:
    data = source.path.read_bytes()
    failures: list[str] = []
    reader = _outlook if data.startswith(OLE) else _internet
    headers, body, attachments = reader(data, failures)
    lines = "\n".join(f"{name}: {value}" for name, value in headers.items() if value)
    text = "\n\n".join(filter(None, [lines, body.replace("\r\n", "\n").strip(), *failures]))
    if not attachments:
        return Document(text, "e-mail")
    members = read_members(source, _saved(source, attachments))
    return replace(
        members,
        text=f"{text}\n\nAttachments:\n{members.text}",
        kind=f"e-mail with {len(attachments)} attachments, already unpacked",
        parts=[text[:PART_CHARS], *members.parts],
    )


def _saved(source: Source, attachments: Attachments) -> list[Path]:
    limits.check(source.path.name, len(attachments), limits.MAX_MEMBERS, "attachments")
    names: set[str] = set()
    paths = []
    for number, (stated, data) in enumerate(attachments, 1):
        name = re.sub(r'[<>:"|?*/\\\x00-\x1f]', "_", stated)[-80:].strip(". ") or "attachment"
        name = f"{number}-{name}" if name.lower() in names else name
        names.add(name.lower())
        paths.append(source.extra(name).path)
        paths[-1].write_bytes(data)
    return paths


def _internet(data: bytes, failures: list[str]) -> tuple[dict[str, str], str, Attachments]:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    message = email.message_from_bytes(data, policy=email.policy.default)
    headers, texts, attachments = {}, [], []
    for header in _HEADERS:
        with reported_in(failures, f"The header {header}"):
            headers[header] = ", ".join(message.get_all(header, []))
    for part in _leaves(message):
        with reported_in(failures, "A part of the message"):
            kind, name = part.get_content_type(), part.get_filename()
            is_nested = part.is_multipart()
            content: Any = part.get_payload(0) if is_nested else part.get_payload(decode=True)
            if kind in ("text/plain", "text/html") and not (name or part.is_attachment()):
                text = _decoded(content, part.get_content_charset())
                texts.append(html_text(text) if kind == "text/html" else text)
            else:
                name = name or f"attachment{mimetypes.guess_extension(kind) or ''}"
                attachments.append((name, content.as_bytes() if is_nested else content or b""))
    return headers, "\n\n".join(texts), attachments


def _leaves(part: Any) -> Iterator[EmailMessage]:
    """Yield the message's parts. Prefer HTML to its plain form, which may lack tables or text."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        has_html = any(child.get_content_type() == "text/html" for child in part.walk())
        children = [c for c in children if not has_html or c.get_content_type() != "text/plain"]
    for child in children:
        yield from _leaves(child)


def _decoded(data: bytes, charset: str | None) -> str:
    try:
        return data.decode(charset or "utf-8", "replace")
    except LookupError:
        return data.decode("utf-8", "replace")


def _outlook(data: bytes, failures: list[str]) -> tuple[dict[str, str], str, Attachments]:
    from oxmsg import Message

    message = Message.load(data)
    headers, body, attachments = {}, "", []
    with reported_in(failures, "The headers"):
        recipients = [f"{person.name} <{person.email_address}>" for person in message.recipients]
        headers = {"From": message.sender or "", "To": ", ".join(recipients)}
        headers |= {"Date": str(message.sent_date or ""), "Subject": message.subject}
        stated = {name.title(): value for name, value in message.message_headers.items()}
        headers |= {name: stated[name] for name in ("To", "Cc") if stated.get(name)}
        decode = email.policy.default.header_fetch_parse  # Decodes =?UTF-8?B?...?= words.
        headers = {name: str(decode("Subject", value)) for name, value in headers.items()}
    with reported_in(failures, "The text"):
        body = html_text(message.html_body) if message.html_body else message.body or ""
        if not body.strip():
            failures.append("(It has no plain or HTML text. Text that is only RTF is not read.)")
    for attached in message.attachments:
        with reported_in(failures, "An attachment"):
            if attached.file_bytes is None:
                failures.append(f"(An attached Outlook item is not read: {attached.file_name}.)")
            else:
                attachments.append((attached.file_name or "attachment", attached.file_bytes))
    return headers, body, attachments
