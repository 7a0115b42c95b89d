"""Detectors, which group instances into concepts."""
