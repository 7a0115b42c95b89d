"""Browsing detections, and scanning for them."""
