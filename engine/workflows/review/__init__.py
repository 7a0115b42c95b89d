"""Questioning a model: review queues, explanations, similar sounds and cautions."""
