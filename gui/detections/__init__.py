"""Browsing detections."""
