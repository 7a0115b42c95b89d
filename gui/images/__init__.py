"""The view of an image, which takes the spectrogram's place in a project of images."""
