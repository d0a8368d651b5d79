"""The ways to read a report: by rules, or with a model."""
