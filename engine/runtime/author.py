"""Who is making the edits."""

import getpass
import os

from ..core.species import tidy_name


def default_author() -> str:
    """Return the name to sign edits with: the variable EARMARK_USER, or else the login name."""
    try:
        return tidy_name(os.environ.get("EARMARK_USER") or getpass.getuser())
    except (OSError, KeyError, ImportError):  # A container or a service may have no name for its user.
        return "unknown"
