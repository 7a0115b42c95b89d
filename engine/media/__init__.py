"""Audio and image files: finding them, decoding them, drawing them and preparing them for listening."""
