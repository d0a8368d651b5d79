"""Models on a server, with one module for each protocol."""
