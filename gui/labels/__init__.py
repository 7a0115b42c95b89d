"""A recording's labels, why the rules agree with them or not, and the species list."""
