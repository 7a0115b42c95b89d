"""Finding a project's sounds, and learning concepts and rules from them."""
