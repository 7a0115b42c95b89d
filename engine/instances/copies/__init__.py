"""Degraded copies of a clip, which teach the rules what its sounds are like from afar."""
