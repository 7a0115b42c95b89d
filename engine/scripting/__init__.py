"""What a Python script uses in place of the window: a project, over the same workflows."""
