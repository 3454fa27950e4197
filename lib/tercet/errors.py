"""The one error that users are meant to see."""


class InputError(Exception):
    """A fault in the input or the settings. The message names the place and the remedy."""
