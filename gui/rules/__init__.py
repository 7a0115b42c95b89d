"""The list of rules, the rule editor and a label's threshold."""
