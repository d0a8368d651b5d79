"""The HTTP client that all web tools share, with its guards, cache and pacing."""
