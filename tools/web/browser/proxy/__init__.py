"""The proxy through which the browser reaches the web, so that every guard applies to it."""
