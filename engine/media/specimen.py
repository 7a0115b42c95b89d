"""One instance as something that can be drawn, whatever kind of data it comes from."""

from .images.patches import Patch, Profile
from .spectrograms.fragments import Fragment

Specimen = Fragment | Patch | Profile
