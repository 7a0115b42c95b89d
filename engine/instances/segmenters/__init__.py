"""Where the sounds in a clip are. `segmenter` holds the contract, and each ``*_segmenter`` a kind."""
