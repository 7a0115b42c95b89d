"""Tables about whole recordings: species lists, species names, sites and folds."""
