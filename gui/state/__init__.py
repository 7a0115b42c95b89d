"""What all panels share: the open project, the selection, the commands and the background threads."""
