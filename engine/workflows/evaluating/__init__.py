"""Scoring rules: cross-validation, baselines, and what differs between two models."""
