"""Pictures of sound: spectra, tiles of a long recording, overviews and single boxes."""
