"""What any long-running program needs: progress, workers, safe files, locks, limits and messages."""
