"""What a user does. The app and the command line both call these."""
