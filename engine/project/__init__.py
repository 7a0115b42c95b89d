"""A project on disk: its database, settings, history of edits and saved models."""
