"""Bringing labels, annotations, detections, species and sites into a project."""
