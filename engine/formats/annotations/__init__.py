"""Timed annotations and detections: one module for each program's files, all giving `Mark`s."""
