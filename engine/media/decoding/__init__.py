"""Decoding audio files, including those that a recorder left damaged."""
