"""Checking what was read, and putting each doubt into words."""
