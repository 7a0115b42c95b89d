"""Model files, and a model's rules and scores as JSON and CSV."""
