"""A person's changes to boxes, labels, species, concepts and rules."""
