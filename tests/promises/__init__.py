"""Tests that what a release offered and saved keeps working."""
