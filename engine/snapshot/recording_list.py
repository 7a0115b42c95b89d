"""All of a project's recordings, in a form that is cheap to bring up to date after an edit."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, ValuesView
from copy import copy

from ..core.recording import Recording


class RecordingList(Mapping[int, Recording]):
    """Recordings by id, in the order in which they are listed, with counts of their labels.

    It never changes. `patched` makes a successor that knows how it differs, so that a view of a hundred
    thousand recordings can redraw just one.
    """

    def __init__(self, recordings: Iterable[Recording] = ()) -> None:
        self._as_read = {recording.id: recording for recording in recordings}
        self._edited: dict[int, Recording] = {}
        """The records that take the place of some of those. A patch copies only these."""
        self.ids = list(self._as_read)
        """The recordings' ids, in order. A patched list shares this very object."""
        self.label_counts = _present_labels(self.values())
        """For each label that is present anywhere, in how many recordings."""
        self._exception_counts = _exceptions(self.values())
        self._studied = {recording.id for recording in self.values() if recording.studied}
        self._token = object()
        self._patch: tuple[object, frozenset[int]] | None = None

    def __getitem__(self, recording_id: int) -> Recording:
        return self._edited.get(recording_id) or self._as_read[recording_id]

    def __iter__(self) -> Iterator[int]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)

    def values(self) -> ValuesView[Recording]:
        """Return all the recordings, in order."""
        return (self._as_read | self._edited).values()

    @property
    def labels_in_use(self) -> set[str]:
        """The labels that some recording has, or says is absent or unchecked unlike the rest."""
        return {*self.label_counts, *self._exception_counts}

    def studied(self) -> list[Recording]:
        """Return the recordings that take part in learning, in no particular order."""
        return [self[recording_id] for recording_id in self._studied]

    def patched(self, recordings: Iterable[Recording]) -> "RecordingList":
        """Return a list with newer records for some of its recordings, or itself if none differs."""
        new = {recording.id: recording for recording in recordings if recording != self[recording.id]}
        if not new:
            return self
        old = [self[recording_id] for recording_id in new]
        result = copy(self)
        result._edited = self._edited | new
        result.label_counts = self.label_counts - _present_labels(old) + _present_labels(new.values())
        result._exception_counts = self._exception_counts - _exceptions(old) + _exceptions(new.values())
        if switched := {id_ for id_ in new if new[id_].studied != self[id_].studied}:
            result._studied = self._studied ^ switched
        result._token, result._patch = object(), (self._token, frozenset(new))
        return result

    def changed_since(self, earlier: "RecordingList") -> frozenset[int] | None:
        """Return the ids of the recordings that differ from an earlier list's, or None if any might."""
        if earlier is self:
            return frozenset()
        if self._patch is not None and self._patch[0] is earlier._token:
            return self._patch[1]
        return None


def _present_labels(recordings: Iterable[Recording]) -> Counter[str]:
    return Counter(label for recording in recordings for label in recording.labels or ())


def _exceptions(recordings: Iterable[Recording]) -> Counter[str]:
    return Counter(label for recording in recordings for label in recording.exceptions)
