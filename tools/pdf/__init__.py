"""A PDF's pages, words, fonts and layout, for both `tools.files` and `tools.finance`."""
