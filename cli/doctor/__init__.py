"""`gaia-agent doctor`."""
