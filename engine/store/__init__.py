"""The instances of a project's recordings, under one numbering."""
