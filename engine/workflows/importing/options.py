"""What a user may say about the files that are being imported."""

from dataclasses import dataclass, field

from ...formats.tables.table import ColumnPicks


@dataclass(frozen=True)
class ImportOptions:
    kind: str | None = None
    picks: ColumnPicks = field(default_factory=dict, hash=False)
    unlisted_absent: bool = True
    """Whether a species that a file does not name is absent from its recordings, or unchecked."""
    weak: float | None = None
    """The confidence from which a detection labels a recording that nobody has checked."""
    recording: str | None = None
    """For files that name none."""
    audio_rate: bool = False
    """Count a Sonic Visualiser layer's frames at the recording's sample rate, rather than at its own."""
