"""The one exception that users are meant to see."""


class UserError(Exception):
    """Bad input or set-up. The message is one line that names the cause and, if known, the cure."""
