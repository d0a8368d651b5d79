"""Headless Chromium, for pages that need scripts. It reaches the web only through our proxy."""
