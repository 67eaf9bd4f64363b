"""Failures that the user can act on."""


class ZhcorpusError(ValueError):
    """Its message names the cause and what to do. The command line prints it without a traceback."""
