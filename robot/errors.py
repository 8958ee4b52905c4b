"""The errors that users are meant to see."""


class UserError(Exception):
    """Bad input or a missing part. The message is one line that names the cause."""

    exit_status = 1


class ConfigError(UserError):
    """Starting again cannot help, so the unit does not restart on its status."""

    exit_status = 78  # EX_CONFIG of sysexits.h
