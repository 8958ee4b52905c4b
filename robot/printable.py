"""Users' text and file names on their way to a terminal or a log."""

import re

# Controls but tab and newline; line separators; what reorders a line; the undecodable bytes of a file name.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(value: object) -> str:
    """The escapes are JSON's, so a line of JSON keeps its meaning."""
    return _UNSAFE.sub(lambda unsafe: f"\\u{ord(unsafe[0]):04x}", str(value))


def printable_line(value: object) -> str:
    return printable(" ".join(str(value).split()))
