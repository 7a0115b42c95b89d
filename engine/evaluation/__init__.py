"""Cross-validating rules and baselines, and the figures that are made of their held-out scores."""
