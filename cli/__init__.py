"""The `gaia-agent` command."""
