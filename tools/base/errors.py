"""Failures that are expected. Their messages name the cause and the next step."""


class GaiaError(Exception):
    """The base of every error that this project raises on purpose."""


class InputError(GaiaError, ValueError):
    """A file, a setting or an argument cannot be used as it is."""
