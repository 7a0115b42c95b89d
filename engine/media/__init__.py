"""Audio: decoding it, drawing it and preparing it for listening."""
