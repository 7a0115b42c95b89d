"""Every method by name. The app's forms, the command line and model files all draw on this one list."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, ClassVar

from .concepts.call_types import CallTypeConcepts
from .concepts.detector import ConceptDetector
from .concepts.kmeans import KMeansConcepts
from .core.errors import DataError, SettingError
from .core.layout import Layout
from .core.setting import Setting, Value, spell
from .instances.birdnet_extractor import BirdNetExtractor
from .instances.extractor import Extractor
from .instances.pattern_extractor import PatternExtractor
from .instances.shape_extractor import ShapeExtractor
from .rules.learner import RuleLearner
from .rules.prism import Prism
from .rules.pruned import PrunedRules

LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Entry:
    title: str
    factory: type[Any]

    @property
    def settings(self) -> tuple[Setting, ...]:
        return self.factory.settings

    def default(self, key: str) -> Value:
        return signature(self.factory).parameters[key].default


CATALOGUE: dict[str, dict[str, Entry]] = {
    "features": {
        "pattern": Entry("Shape and rhythm around each sound", PatternExtractor),
        "shape": Entry("Shape of each boxed sound, as published", ShapeExtractor),
        "birdnet": Entry("BirdNET embeddings (non-commercial)", BirdNetExtractor),
    },
    "concepts": {
        "calltypes": Entry("Call types for each label", CallTypeConcepts),
        "kmeans": Entry("k-means clusters, as published", KMeansConcepts),
    },
    "rules": {
        "pruned": Entry("Pruned on held-out recordings", PrunedRules),
        "prism": Entry("Prism, unpruned, as published", Prism),
    },
}
"""Step, then name. The first entry of a step is its default."""

GIVEN = "given"
"""Stands for the features of a project whose bags came from a file, so that there is nothing to extract."""


class _GivenFeatures:
    settings: ClassVar[tuple[Setting, ...]] = ()
    layout: ClassVar = Layout()


@dataclass(frozen=True)
class Method:
    """How to learn. Make one with `choose_method`, which checks it and spells out every default."""

    features: str
    concepts: str
    rules: str
    settings: Mapping[str, Value] = field(hash=False)
    seed: int

    def extractor(self) -> Extractor:
        if self.features == GIVEN:
            raise DataError("these rules are for feature bags, so they cannot be applied to audio")
        return self._build("features")

    def detector(self) -> ConceptDetector:
        return self._build("concepts")

    def learner(self) -> RuleLearner:
        return self._build("rules")

    @property
    def layout(self) -> Layout:
        return self.entry("features").factory.layout

    @property
    def steps(self) -> tuple[str, ...]:
        """The steps that have something to choose."""
        return tuple(step for step in CATALOGUE if getattr(self, step) != GIVEN)

    def for_given_features(self) -> "Method":
        settings = {**self.settings_of("concepts"), **self.settings_of("rules")}
        return Method(GIVEN, self.concepts, self.rules, settings, self.seed)

    def entry(self, step: str) -> Entry:
        return _entry(step, getattr(self, step))

    def settings_of(self, step: str) -> dict[str, Value]:
        return {setting.key: self.settings[setting.key] for setting in self.entry(step).settings}

    def finds_like(self, other: "Method") -> bool:
        """Whether both turn a recording into the same instances."""
        return (self.features, self.settings_of("features")) == (
            other.features,
            other.settings_of("features"),
        )

    def measures_like(self, other: "Method") -> bool:
        """Whether a sound has comparable features under both, so that one's concepts suit the other."""
        return (self.features, self.settings.get("window_s")) == (
            other.features,
            other.settings.get("window_s"),
        )

    def describe(self) -> str:
        """The command-line options that give this method."""
        options = [f"--{step} {getattr(self, step)}" for step in self.steps]
        for step in self.steps:
            changed = {k: v for k, v in self.settings_of(step).items() if v != self.entry(step).default(k)}
            options += [f"--set {key}={shlex.quote(spell(value))}" for key, value in changed.items()]
        return " ".join([*options, f"--seed {self.seed}"])

    def _build(self, step: str) -> Any:
        return self.entry(step).factory(**self.settings_of(step))


def choose_method(
    features: str | None = None,
    concepts: str | None = None,
    rules: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Method:
    """Raises `SettingError` for an unknown name or key, or a value out of range."""
    given = dict(settings or {})
    names, values = [], {}
    for step, chosen in zip(CATALOGUE, (features, concepts, rules), strict=True):
        names.append(next(iter(CATALOGUE[step])) if chosen is None else chosen)
        entry = _entry(step, names[-1])
        for setting in entry.settings:
            values[setting.key] = setting.parse(given.pop(setting.key, entry.default(setting.key)))
    if given:
        raise SettingError(_unknown_setting(next(iter(given)), list(values)))
    if not isinstance(seed, int) or not 0 <= seed <= LARGEST_SEED:
        raise SettingError(f"the seed must be a whole number from 0 to {LARGEST_SEED}")
    method = Method(names[0], names[1], names[2], values, seed)
    if method.features != GIVEN:
        method.extractor()  # Some settings are only wrong in combination.
    return method


def _entry(step: str, name: str) -> Entry:
    if (step, name) == ("features", GIVEN):
        return Entry("As in the file", _GivenFeatures)
    if name not in CATALOGUE[step]:
        raise SettingError(
            f"there is no {step} method called {name!r}; choose from: {', '.join(CATALOGUE[step])}"
        )
    return CATALOGUE[step][name]


def _unknown_setting(key: str, known: list[str]) -> str:
    for step, entries in CATALOGUE.items():
        for name, entry in entries.items():
            if any(setting.key == key for setting in entry.settings):
                return f"{key} is a setting of --{step} {name}, which was not chosen"
    return f"there is no setting called {key!r}; choose from: {', '.join(known)}"
