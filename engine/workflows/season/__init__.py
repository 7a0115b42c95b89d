"""A whole season: scanning it, browsing its detections, and activity by site and date."""
