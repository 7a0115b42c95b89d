"""Starting a project, and keeping track of its recordings."""
