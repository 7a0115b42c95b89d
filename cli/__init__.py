"""The command line: the ``earmark`` group, its commands, and the options and output that they share."""
