"""Taking results out: reports, annotations, detections, sound fragments and bags."""
