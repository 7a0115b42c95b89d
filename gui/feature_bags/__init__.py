"""The map of instances, which takes the spectrogram's place in a project of feature bags."""
