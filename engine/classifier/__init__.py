"""Concept rule induction as a scikit-learn estimator."""
