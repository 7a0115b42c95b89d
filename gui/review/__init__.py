"""Giving verdicts on a queue of sounds."""
