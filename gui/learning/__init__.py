"""The learning settings, the saved models, and what a change to the model did."""
