"""One module for each command of ``earmark``."""
