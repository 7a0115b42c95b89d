"""What every task of a scan shares, and the pieces into which its files are cut."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....core.medium import Medium
from ....core.recording import FileHeader, FileInfo, ReadStatus
from ....formats.models.shape_json import shape_as_json
from ....instances.extractor import Extractor
from ....instances.stretches import Stretches
from ....model import Model
from ....runtime.version import earmark_version
from ...setup.headers import fingerprint_of

_RECIPE = 2
"""Goes up whenever the same model would give other results, so that saved ones are not reused."""
_SHORTEST_WINDOW_S = 1.0


@dataclass(frozen=True, eq=False)
class Job:
    model: Model
    """With only the rules in force, and the concepts that they use."""
    root: Path
    channel: int

    @classmethod
    def of(cls, model: Model, root: Path, channel: int = 0) -> "Job":
        rules = [rule for rule in model.rules if rule.enabled]
        used = {concept for rule in rules for concept in rule.concepts}
        concepts = [concept for id_, concept in model.concepts.items() if id_ in used]
        return cls(model.revised(concepts=concepts, rules=rules), root.absolute(), channel)

    @property
    def medium(self) -> Medium:
        return self.model.method.medium

    @cached_property
    def extractor(self) -> Extractor:
        return self.model.method.extractor()

    @property
    def window_s(self) -> float:
        longest_s = self.extractor.clip_s
        return min(longest_s, max(self.model.clip_s or longest_s, _SHORTEST_WINDOW_S))

    @cached_property
    def key(self) -> str:
        """A digest of all that the results depend on. Names and notes are no part of it."""
        model, method = self.model, self.model.method
        facts = (
            (_RECIPE, earmark_version(), self.channel, model.clip_s, model.labels),
            (method.features, method.settings_of("features")),
            [(id_, shape_as_json(shape)) for id_, shape in model.bank.shapes.items()],
            [(rule.id, rule.label, [*map(asdict, rule.conditions)]) for rule in model.rules],
            [(id_, repr(detector)) for id_, detector in model.bank.detectors.items()],
        )
        digest = hashlib.blake2b(json.dumps(facts).encode(), digest_size=12)
        for detector in model.bank.detectors.values():
            for _, array in sorted(detector.arrays().items()):
                digest.update(array.tobytes())
        return digest.hexdigest()

    def stamp(self, path: str) -> str:
        """Changes when the file does. Empty if it cannot be read."""
        file = self.root / path
        try:
            changed = (self.root if self.root.is_file() else file).stat().st_mtime_ns
            return f"{fingerprint_of(file, self.medium)}-{changed:x}"
        except OSError:
            return ""

    def stretches(self, info: FileInfo) -> Stretches:
        if self.medium is not Medium.AUDIO:
            return Stretches(1, 1, 0, 1)
        return Stretches.of(self.extractor, info.seconds, info.sample_rate)


@dataclass(frozen=True)
class ScanFile:
    header: FileHeader
    stamp: str
    seeks_exactly: bool = True
    decoded: bool = False
    """Whether its length and faults are known from decoding all of it, and not from its header."""

    @property
    def path(self) -> str:
        return self.header.path

    @property
    def info(self) -> FileInfo:
        return self.header.info

    @property
    def failed(self) -> bool:
        return self.info.status is ReadStatus.FAILED

    def found_to_be(self, info: FileInfo, *, decoded: bool = False) -> "ScanFile":
        """What the header had to say is kept, unless the file has failed."""
        notes = [] if info.status is ReadStatus.FAILED else self.info.message.split("; ")
        message = "; ".join(dict.fromkeys(filter(None, [*notes, *info.message.split("; ")])))
        info = FileInfo(info.status, info.seconds, info.sample_rate, message)
        return ScanFile(
            self.header._replace(info=info), self.stamp, self.seeks_exactly, decoded or self.decoded
        )

    def failing(self, message: str) -> "ScanFile":
        return self.found_to_be(FileInfo(ReadStatus.FAILED, message=message))


class Block(NamedTuple):
    file: ScanFile
    run: range
    """Its stretches."""


class Found(NamedTuple):
    scores: np.ndarray
    """(labels,) float32: the best of any window."""
    hits: np.ndarray
    """Rows of `HIT`."""
    ending: FileInfo | None = None
    """What was decoded, if the block reached the end of its file."""
