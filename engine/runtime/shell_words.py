"""Quoting the words of a command that the user may paste into a terminal."""

import re
import shlex
import sys

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")
_ALIVE_IN_DOUBLE_QUOTES = re.compile(r'[$`%"“”„]|\\\Z')
_SINGLE_QUOTES = re.compile("['\u2018-\u201b]")  # PowerShell takes the curly ones for quotes too.


def shell_word(text: str) -> str:
    """Return text as one word of a command on this system.

    Double quotes suit both of Windows' shells. Text that either would alter within them gets the single
    quotes of PowerShell, which is what Windows opens by default.
    """
    if sys.platform != "win32":
        return shlex.quote(text)
    if _PLAIN_ON_WINDOWS.fullmatch(text):
        return text
    if _ALIVE_IN_DOUBLE_QUOTES.search(text):
        return "'" + _SINGLE_QUOTES.sub(r"\g<0>\g<0>", text) + "'"
    return f'"{text}"'
