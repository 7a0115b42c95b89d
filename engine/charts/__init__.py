"""The analysis views: sweeps, comparisons, label overlap, the concept matrix, the map and activity."""
