"""The concept detectors of van der Wal (2022): k-means, MILES, HDBSCAN and Diverse Density."""
