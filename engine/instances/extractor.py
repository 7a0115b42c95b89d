"""Turning a recording into instances: a segmenter, a descriptor, and the walk through the file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..core.bags import Bags
from ..core.errors import InputError
from ..core.feature_layout import FeatureLayout
from ..core.medium import Medium
from ..core.recording import FileInfo
from ..media.decoding.audio import AudioFile, read_span
from ..media.library import Track
from ..parameters.setting import NumberSetting, Setting
from ..runtime.progress import Progress
from ..runtime.threads import ordered_map
from .clips import clip_around, cut_clips
from .descriptors.descriptor import Descriptor, FeatureNames
from .held_band import clip_top_hz, held_top_hz
from .segmenters.segmenter import Segmenter
from .sounds import Sounds

_CLIP_S = 10.0
_CLIP_SETTING = NumberSetting(
    "clip_s", "Clip length", "A rule's sounds must all fall within one clip.", 0.5, 60, "s"
)


class HeardClip(NamedTuple):
    """A clip's samples, with the sounds that were found in them."""

    samples: np.ndarray
    sample_rate: int
    start_s: float
    sounds: Sounds
    """Timed from the file's start."""


@dataclass(frozen=True, init=False)
class Extractor:
    """Cuts a recording into clips, boxes their sounds with a segmenter, and measures them with a descriptor.

    Each named set of features is a subclass that only says which two it pairs::

        class ShapeExtractor(Extractor, segmenter=RegionSegmenter, descriptor=ShapeDescriptor): ...

    It then takes ``clip_s`` and the settings of both as keywords. Saved models depend on an extractor's
    exact output, so a changed recipe needs a new name.
    """

    clip_s: float
    segmenter: Segmenter
    descriptor: Descriptor[Any]

    medium: ClassVar = Medium.AUDIO
    settings: ClassVar[tuple[Setting, ...]]
    rescaling: ClassVar[tuple[str, ...]]
    """The settings that change what a feature means."""
    layout: ClassVar[FeatureLayout]
    _segmenter_type: ClassVar[type[Segmenter]]
    _descriptor_type: ClassVar[type[Descriptor[Any]]]
    __signature__: ClassVar[Signature]

    def __init_subclass__(cls, *, segmenter: type[Segmenter], descriptor: type[Descriptor[Any]]) -> None:
        cls._segmenter_type, cls._descriptor_type = segmenter, descriptor
        cls.settings = (*descriptor.settings, _CLIP_SETTING, *segmenter.settings)
        cls.rescaling = (*segmenter.rescaling, *descriptor.rescaling)
        cls.layout = descriptor.layout
        # The catalogue reads every method's defaults from its signature.
        clip = Parameter("clip_s", Parameter.POSITIONAL_OR_KEYWORD, default=_CLIP_S)
        parts = (*signature(segmenter).parameters.values(), *signature(descriptor).parameters.values())
        cls.__signature__ = Signature([clip, *(each.replace(kind=Parameter.KEYWORD_ONLY) for each in parts)])

    def __init__(self, clip_s: float = _CLIP_S, **settings: Any) -> None:
        descriptor_keys = [each.key for each in self._descriptor_type.settings if each.key in settings]
        descriptor_settings = {key: settings.pop(key) for key in descriptor_keys}
        object.__setattr__(self, "clip_s", clip_s)
        object.__setattr__(self, "segmenter", self._segmenter_type(**settings))
        object.__setattr__(self, "descriptor", self._descriptor_type(**descriptor_settings))

    @property
    def feature_names(self) -> FeatureNames:
        """The name and the unit of each feature."""
        return self.descriptor.feature_names

    @property
    def width(self) -> int:
        """How many features a sound has."""
        return self.descriptor.width

    @property
    def high_hz(self) -> float:
        """The highest frequency at which sounds are looked for."""
        return self.segmenter.high_hz

    def prepare(self, progress: Progress) -> None:
        """Load what is needed before a run of files, so that something missing is not blamed on each."""
        self.descriptor.prepare(progress)

    def check_rate(self, audio: AudioFile) -> None:
        """Raise `InputError` if a recording's sample rate is too low to reach the band."""
        rate, low_hz = audio.sample_rate, self.segmenter.low_hz
        if not self.segmenter.can_hear(rate):
            raise InputError(
                audio.path, f"its sample rate of {rate} Hz is too low for sounds above {low_hz:g} Hz"
            )

    def measure(self, samples: np.ndarray, sample_rate: int, *, with_traits: bool = True) -> Sounds:
        """Box and describe one clip's sounds of every length, timed from its start."""
        segmentation = self.segmenter.segment(samples, sample_rate)
        if not len(segmentation.boxes):
            return Sounds.empty(self.width)
        features = self.descriptor.describe(segmentation)
        if with_traits:
            return Sounds(segmentation.boxes, features, segmentation.traits())
        return Sounds.without_traits(segmentation.boxes, features, segmentation.loudness_db())

    def sounds(
        self, samples: np.ndarray, sample_rate: int, start_s: float, *, with_traits: bool = True
    ) -> Sounds:
        """Return the sounds of a wanted length in the clip at ``start_s``, timed from the file's start."""
        measured = self.measure(samples, sample_rate, with_traits=with_traits)
        has_length = self.segmenter.has_wanted_length(measured.boxes)
        wanted = measured if has_length.all() else measured.only(has_length)
        wanted.boxes[:, :2] += start_s
        return wanted

    def clips(self, audio: AudioFile) -> Iterator[tuple[int, np.ndarray]]:
        """Yield the first frame and the samples of each clip of a file that has just been opened."""
        return cut_clips(audio.blocks(), max(1, round(self.clip_s * audio.sample_rate)))

    def extract(
        self,
        track: Track,
        progress: Progress,
        jobs: int = 1,
        listener: Callable[[HeardClip], None] | None = None,
    ) -> tuple[Bags, FileInfo]:
        """Return the bags of a whole recording, which is streamed clip by clip, and what was decoded.

        ``listener`` is given each clip, on any thread, so that it need not decode the file again.
        """
        with AudioFile(track) as audio:
            self.check_rate(audio)
            rate = audio.sample_rate

            def measure_clip(clip: tuple[int, np.ndarray]) -> tuple[float, Sounds, float]:
                progress.check()
                first_frame, samples = clip
                start_s = first_frame / rate
                sounds = self.sounds(samples, rate, start_s)
                if listener:
                    listener(HeardClip(samples, rate, start_s, sounds))
                return start_s, sounds, clip_top_hz(samples, rate)

            clips = self.clips(audio)
            starts_s, sounds, tops_hz = zip(*ordered_map(measure_clip, clips, jobs), strict=True)
            info = audio.info()
        return _as_bags(sounds, [*starts_s, info.seconds], tops_hz, self.segmenter.window_s), info

    def extract_around(self, track: Track, moments_s: Iterable[float]) -> tuple[Bags, FileInfo]:
        """Return the bags of only the clips that hold these moments. Each gap becomes one empty clip."""
        with AudioFile(track) as audio:
            self.check_rate(audio)
            info = audio.info()
        edges_s, sounds, tops_hz = [0.0], [], []
        for start_s, end_s in sorted({clip_around(at_s, info.seconds, self.clip_s) for at_s in moments_s}):
            samples, rate = read_span(track, start_s, end_s)
            if len(samples):
                if start_s > edges_s[-1] + 1e-6:
                    edges_s.append(start_s)
                    sounds.append(Sounds.empty(self.width))
                edges_s.append(end_s)
                sounds.append(self.sounds(samples, rate, start_s))
                tops_hz.append(clip_top_hz(samples, rate))
        if edges_s[-1] < info.seconds:
            edges_s.append(info.seconds)
            sounds.append(Sounds.empty(self.width))
        return _as_bags(sounds, edges_s, tops_hz, self.segmenter.window_s), info


def _as_bags(
    clips: Sequence[Sounds], edges_s: Sequence[float], tops_hz: Sequence[float], window_s: float
) -> Bags:
    boxes, features, traits = Sounds.joined(clips)
    offsets = np.cumsum([0, *(len(clip.boxes) for clip in clips)])
    songs = np.concatenate([clip.songs(window_s) for clip in clips], dtype=np.int32)
    return Bags(
        boxes,
        features,
        offsets=offsets,
        edges_s=np.array(edges_s),
        traits=traits,
        songs=songs,
        top_hz=held_top_hz(tops_hz, boxes, edges_s),
    )
