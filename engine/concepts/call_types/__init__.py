"""The default concept detector, which finds each label's call types from species lists alone."""
