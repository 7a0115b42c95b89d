"""Documents for people to read."""
