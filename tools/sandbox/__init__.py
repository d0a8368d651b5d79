"""Confined child processes, which run generated code and file parsers."""
