"""The spectrogram and what is drawn over it."""
