"""HTML used as a document: an e-mail's body, or a web export named .xls or .doc."""

from tools.base.document import Document, Source
from tools.base.text import read_text
from tools.files.data.delimited import read_rows, table_document
from tools.html.convert import to_markdown


def read(source: Source) -> Document:
    text = html_text(read_text(source.path))
    if source.path.suffix.lower() == ".xls" and "---|" in text[:2000]:
        return table_document(source, read_rows(text, source.path.name))
    return Document(text, "HTML saved as an Office file", f"text = read_file({source.name!r})")


def html_text(html: str) -> str:
    page = to_markdown(html, "")
    return "\n\n".join(filter(None, [page["body"], page["menus"]]))
