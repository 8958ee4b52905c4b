"""The one error that users are meant to see."""


class UserError(Exception):
    """Bad input or a missing part. The message is one line that names the cause."""
