"""Spreadsheets: one module for each format, and one way to write them out."""
