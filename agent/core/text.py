"""The size of a text for the model, and how it is shortened."""

# Sizes are in UTF-8 bytes, which predict token counts across languages better than characters do.
BYTES_PER_TOKEN = 3
PRINT_LESS = "Print less, or use the tool's part= or search=."


def shorten(text: str, limit: int, advice: str = PRINT_LESS) -> str:
    """Keep both ends of a long text: the start says what it is, and the end holds the result."""
    text = text.strip("\n")
    if len(text) <= limit:
        return text
    start, end = text[: limit * 2 // 3], text[-(limit // 3) :]
    return f"{start}\n[... {len(text) - limit:,} or more characters left out. {advice} ...]\n{end}"
