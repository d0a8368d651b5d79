"""Text documents, slides and e-books: Word, PowerPoint, OpenDocument, RTF and EPUB."""
