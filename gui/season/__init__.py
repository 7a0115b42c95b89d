"""Scanning a season, and what was heard where and when."""
