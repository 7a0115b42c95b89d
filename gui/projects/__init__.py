"""Starting and opening a project, and its history of edits."""
