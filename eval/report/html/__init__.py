"""Runs and comparisons as HTML pages."""
