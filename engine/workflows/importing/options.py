"""What a user may say about the files that are being imported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...formats.column_choices import ColumnChoice
from ...formats.tables.table import ColumnPicks


@dataclass(frozen=True)
class ImportOptions:
    """A user's choices for one import. By default, everything is told from the files."""

    kind: str | None = None
    """What the files hold, as one of `KINDS`. None leaves that to be told from them."""
    picks: ColumnPicks = field(default_factory=dict, hash=False)
    """The column that the user has picked for each role, in every file."""
    unlisted_absent: bool = True
    """Whether a species that a file does not name is absent from its recordings, or unchecked."""
    weak: float | None = None
    """The confidence from which a detection labels a recording that nobody has checked."""
    recording: str | None = None
    """The path of the recording that a file is about, for files that name none."""
    audio_rate: bool = False
    """Count a Sonic Visualiser layer's frames at the recording's sample rate, rather than at its own."""
    encoding: str | None = None
    """The encoding of the files' text. None leaves it to be detected."""
    kinds: Mapping[Path, str] = field(default_factory=dict, hash=False)
    """What single files hold, in place of `kind`."""
    choices: Sequence[ColumnChoice] = ()
    """Without `picks`, the columns that the user has picked for the files with certain headings."""
