"""Tables about whole recordings (their labels, sites and folds), species lists, and events to score by."""
