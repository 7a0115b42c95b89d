"""What a model finds among the stored instances: members of concepts, firings of rules, and evidence."""
