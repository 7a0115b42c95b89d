"""What is drawn on the spectrogram's plot: its tiles, and each kind of box."""
