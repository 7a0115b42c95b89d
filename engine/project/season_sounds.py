"""A project's recordings in the store: which of them it has, and their sounds clip by clip."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path

import numpy as np

from ..catalogue import Method
from ..core.background import Background
from ..core.bags import Bag, Bags
from ..core.recording import Recording
from ..core.stored_paths import is_foreign
from ..instances.clips import GOLDEN, clip_around, drawn_clips
from ..instances.held_band import SILENT
from ..instances.sounds import Sounds
from ..instances.stretches import Stretches
from ..store.season_store import SeasonStore, SliceSounds
from ..store.slices import FOLDERS, file_key, folder_keys
from . import settings
from .project_folder import ProjectFolder

STORED_FILE = np.dtype(
    [
        *((name, "<i4") for name in ("recording", "first", "stretches", "rate")),
        *((name, "<f8") for name in ("seconds", "top_hz")),
    ]
)
"""A recording whose every slice is stored. ``first`` is a row of the store's slices.

``top_hz`` is where its band ends, or `SILENT` for a dead microphone.
"""
_INSIDE_S = 1e-3  # So that the end of a clip is not taken for the start of the next stretch.


def store_folder(project: ProjectFolder) -> Path:
    """Return where a project keeps the sounds of its seasons. It need not exist.

    A folder that was chosen on another kind of system cannot be reached, so the cache stands in for it.
    """
    chosen = project.setting(settings.STORE_FOLDER)
    return Path(chosen) if chosen and not is_foreign(chosen) else project.cache_folder / "season"


class SeasonSounds:
    """The stored sounds of a project's recordings, as one method finds them. It never touches the audio.

    It shows the store as it was when this was made. Give ``only`` the ids that are wanted, if they are few.
    """

    def __init__(self, project: ProjectFolder, method: Method, only: Collection[int] | None = None) -> None:
        self.extractor = method.extractor()
        self.store = SeasonStore(store_folder(project), method, project.setting(settings.CHANNEL))
        self.files = _stored_files(project, self.store, only)
        """Rows of `STORED_FILE`, in order of id."""
        self._rows = dict(zip(self.files["recording"].tolist(), count()))

    @property
    def recordings(self) -> list[int]:
        """The ids of the recordings that are stored."""
        return list(self._rows)

    @property
    def seconds(self) -> float:
        """How much audio they are."""
        return float(self.files["seconds"].sum())

    @cached_property
    def digest(self) -> str:
        """Text that changes when a recording joins or leaves the store, or its audio changes."""
        versions = self.store.slices["version"][self.files["first"]]
        content = self.store.folder.name.encode() + self.files["recording"].tobytes() + versions.tobytes()
        return hashlib.blake2b(content, digest_size=12).hexdigest()

    def stretches(self, row: int) -> Stretches:
        """Return the stretches of the recording in a row of `files`."""
        file = self.files[row]
        return Stretches.of(self.extractor, float(file["seconds"]), int(file["rate"]))

    def sounds_between(self, recording_id: int, start_s: float, end_s: float) -> SliceSounds | None:
        """Read the slices that a span of a recording lies in. None means that they are not all there."""
        if (row := self._rows.get(recording_id)) is None:
            return None
        grid, first = self.stretches(row), self.files["first"][row]
        wanted = slice(
            first + grid.index_at(start_s + _INSIDE_S), first + grid.index_at(end_s - _INSIDE_S) + 1
        )
        read = self.store.read(self.store.slices[wanted])
        return None if read.damaged.any() else read

    def bags_around(self, recording: Recording, moments_s: Iterable[float]) -> Bags | None:
        """Return the bags of only the clips that hold some moments, as `Extractor.extract_around` does."""
        return self.bags_of_spans(recording.id, sorted({self._clip(recording.id, at) for at in moments_s}))

    def bags_of_spans(self, recording_id: int, spans_s: Sequence[tuple[float, float]]) -> Bags | None:
        """Return a recording's bags with a clip for each of some spans, and an empty one for each gap.

        The spans are in order and apart. None means that the recording is not in the store, or not intact.
        """
        if (row := self._rows.get(recording_id)) is None:
            return None
        seconds, top_hz = self.files[["seconds", "top_hz"]][row].item()
        edges_s, sizes, parts = [0.0], [], [Sounds.empty(self.extractor.width)]
        songs = [np.zeros(0, np.int32)]
        for start_s, end_s in spans_s:
            if (read := self.sounds_between(recording_id, start_s, end_s)) is None:
                return None
            moments_s = read.packed.sounds["moment_s"]
            inside = (moments_s >= start_s) & ((moments_s < end_s) | (end_s >= seconds))
            packed = read.packed._replace(sounds=read.packed.sounds[inside])
            features = self.store.packing.features(packed)
            parts.append(Sounds.without_traits(packed.sounds["box"], features, packed.sounds["loudness_db"]))
            songs.append(np.unique(read.songs[inside], return_inverse=True)[1].astype(np.int32))
            if start_s > edges_s[-1] + 1e-6:
                edges_s.append(start_s)
                sizes.append(0)
            edges_s.append(end_s)
            sizes.append(len(features))
        if edges_s[-1] < seconds:
            edges_s.append(seconds)
            sizes.append(0)
        boxes, features, traits = Sounds.joined(parts)
        return Bags(
            boxes,
            features,
            offsets=np.cumsum([0, *sizes]),
            edges_s=np.array(edges_s),
            traits=traits,
            songs=np.concatenate(songs),
            top_hz=max(top_hz, 0.0),
            stored=True,
        )

    def clip_bags(self, places: Sequence[tuple[int, float]]) -> list[Bag]:
        """Return the clip at each (recording's id, moment). One that is not stored is empty."""
        bags = []
        for recording_id, moment_s in places:
            span_s = self._clip(recording_id, moment_s)
            found = self.bags_of_spans(recording_id, [span_s])
            empty = Bag(np.zeros((0, self.extractor.width), np.float32), np.zeros((0, 2)))
            bags.append(found.bag(found.clip_at(sum(span_s) / 2)) if found else empty)
        return bags

    def background(self, left_out: Collection[int], seconds: float, seed: int = 0) -> Background:
        """Return about so many seconds of clips, spread evenly over the season.

        Dead microphones are passed over. So are the recordings in ``left_out``, but they keep their place in
        the draw, so that leaving out another does not move the rest.
        """
        places = self.background_places(left_out, seconds, seed)
        return Background(
            clips=tuple(self.clip_bags(places)),
            spans_s=np.array([self._clip(*place) for place in places]).reshape(-1, 2),
            files=np.unique([recording_id for recording_id, _ in places], return_inverse=True)[1],
            digest=self.digest,
        )

    def background_places(
        self, left_out: Collection[int], seconds: float, seed: int = 0
    ) -> list[tuple[int, float]]:
        """Return the (recording's id, middle) of each clip that `background` gives, in its order."""
        ids, lengths_s = self.files["recording"], self.files["seconds"].tolist()
        usable = (self.files["top_hz"] != SILENT) & ~np.isin(ids, list(left_out))
        start = np.random.default_rng(seed).random()
        shares = ((start + step * GOLDEN) % 1 for step in count(1))
        drawn = drawn_clips(lengths_s, usable.tolist(), self.extractor.clip_s, seconds, shares)
        return [
            (id_, sum(span_s) / 2)
            for id_, spans_s in zip(ids.tolist(), drawn, strict=True)
            for span_s in sorted(spans_s)
        ]

    def _clip(self, recording_id: int, moment_s: float) -> tuple[float, float]:
        row = self._rows.get(recording_id)
        seconds = 0.0 if row is None else float(self.files["seconds"][row])
        return clip_around(max(moment_s, 0), seconds, self.extractor.clip_s)


def _stored_files(project: ProjectFolder, store: SeasonStore, only: Collection[int] | None) -> np.ndarray:
    """Return the project's recordings that are whole in a store, as `STORED_FILE`.

    Of several files with one name and fingerprint, a recording takes the one whose folders are named most
    like its own, and then the latest.
    """
    if not len(store.whole_files):
        return np.zeros(0, STORED_FILE)
    slices, library = store.slices, project.library()
    firsts = store.whole_files[np.lexsort([slices[key][store.whole_files] for key in ("row", "part")])][::-1]
    by_key: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
    for key, *version in zip(
        *(a.tolist() for a in (slices["file"][firsts], firsts, slices["folders"][firsts])), strict=True
    ):
        by_key[key].append(tuple(version))

    @lru_cache(4096)
    def own_folders(parent: str) -> list[int]:
        return folder_keys(library.file(f"{parent}/file" if parent else "file").parent)

    def likeness(folders: list[int], parent: str) -> int:
        own = own_folders(parent)
        return FOLDERS if own == folders else [a == b for a, b in zip(own, folders, strict=True)].index(False)

    found, best_likeness = [], defaultdict(int)
    for id_, path, fingerprint, listed in project.identities(only):
        parent, _, name = path.rpartition("/")
        if versions := by_key.get(file_key(fingerprint, name)):
            first, folders = max(versions, key=lambda version: likeness(version[1], parent))
            found.append((id_, first, likeness(folders, parent) if listed else FOLDERS))
            best_likeness[first] = max(best_likeness[first], likeness(folders, parent))
    # An example that was copied out of the season is not a second file of it.
    chosen = [(id_, first) for id_, first, alike in found if alike >= best_likeness[first]]

    files = np.zeros(len(chosen), STORED_FILE)
    files["recording"], files["first"] = np.array(chosen, np.int32).reshape(-1, 2).T
    for name in ("stretches", "rate", "seconds"):
        files[name] = slices[name][files["first"]]
    ends = np.column_stack([files["first"], files["first"] + files["stretches"]]).ravel()
    tops_hz = np.maximum.reduceat(np.append(slices["top_hz"], 0), ends)[::2] if len(files) else np.zeros(0)
    files["top_hz"] = np.minimum(np.where(tops_hz == 0, np.inf, tops_hz), files["rate"] / 2)
    return files
