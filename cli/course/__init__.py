"""`gaia-agent course`, with one module for each command."""
