"""The errors that users are meant to read."""


class UnstuckError(Exception):
    """A problem whose message tells the user what went wrong and how to mend it."""
