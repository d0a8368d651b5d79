"""Questions in the course's style, about a web that exists only on loopback."""
