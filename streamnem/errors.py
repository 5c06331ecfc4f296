"""The one exception that users are meant to read."""


class StreamnemError(Exception):
    """Something the user can mend. The message is one line: what was wrong, where, and what to do."""
