"""Rule learning and matching over a bag-by-concept matrix."""
