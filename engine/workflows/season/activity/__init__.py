"""What was heard where and when, beside how much was listened to."""
