"""Failures that are expected. Their messages name the cause and the next step."""


class GaiaError(Exception):
    """The base of every error that this project raises on purpose."""


class InputError(GaiaError, ValueError):
    """A file, a setting or an argument cannot be used as it is."""


class SenseError(GaiaError):
    """A model for speech or vision is needed, and cannot be had."""
