"""Invented data: birdsong for the built-in example, and the toy problems of the papers."""
