"""Applying a model to a season of recordings, or to images or bags, that are in no project."""
