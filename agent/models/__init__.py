"""Choosing a model, calling it, and making its replies safe to parse."""
