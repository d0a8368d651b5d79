"""Reading files as Markdown, with one module for each type."""
