"""Pretrained encoders: which there are, where their files lie, and running them on windows of audio."""
