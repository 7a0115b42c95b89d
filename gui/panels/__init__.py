"""The window's panels. They read and set the shared state, and never call each other."""
