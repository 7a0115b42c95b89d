"""The Export menu and its dialogs."""
