"""The list of recordings, and their summary and settings."""
