"""Bringing files into the app: by menu or by dropping them, with a preview."""
