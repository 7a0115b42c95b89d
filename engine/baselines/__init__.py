"""Classifiers of bags that write no rules, to measure the rules against."""
