"""What a user does, with a package for each kind of work.

The window and the command line call a package only through the names in its ``__init__``. Among
themselves the packages import in one order, which pyproject.toml states and import-linter holds.
"""
