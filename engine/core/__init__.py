"""The domain's records and errors, which every other layer shares."""
