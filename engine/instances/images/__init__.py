"""Cutting an image into patches and describing each."""
