"""How a method declares its settings, for the app's forms, the command line and scikit-learn."""
