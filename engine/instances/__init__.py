"""From a recording to bags of boxed, measured sounds.

A segmenter (``segmenters/``) finds where the sounds in a clip are, and a descriptor (``descriptors/``) gives
each its features. An `Extractor` pairs one of each and walks through a file: clip by clip for learning, and
by overlapping `Stretches` for a scan. ``images/`` does the same job for pictures.
"""
