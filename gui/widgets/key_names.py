"""What keys are called on this computer's keyboard."""

import sys

CONTROL = "Cmd" if sys.platform == "darwin" else "Ctrl"
"""The key that Qt calls Ctrl, which on a Mac is Command."""
