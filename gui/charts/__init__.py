"""The window for the analysis views and the experiments."""
