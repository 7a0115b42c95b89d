"""Playing sounds: the player, its controls and the sound device."""
