"""What is said of a recording, why the rules agree or not, and the species list."""
