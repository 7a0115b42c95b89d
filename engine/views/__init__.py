"""The analysis views: charts of a project that lead back to its data."""
