"""A model's kept cross-validation."""

from earmark.engine.workflows.evaluating.held_out import latest_scores


def fresh_scores(project, analysis):
    """Return the scores that were kept, or None if there are none or the data has changed since."""
    evaluation, stale = latest_scores(project, analysis.model, analysis.dataset)
    return None if stale else evaluation
