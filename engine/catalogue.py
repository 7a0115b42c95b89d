"""Every method by name. The app's forms, the command line and model files all draw on this one list."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

from .concepts.detector import ConceptDetector
from .concepts.kmeans import KMeansConcepts
from .core.errors import SettingError
from .core.setting import Setting
from .instances.extractor import Extractor
from .instances.shape_extractor import ShapeExtractor
from .rules.learner import RuleLearner
from .rules.prism import Prism

LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Entry:
    title: str
    factory: type[Any]

    @property
    def settings(self) -> tuple[Setting, ...]:
        return self.factory.settings

    def default(self, key: str) -> float | None:
        return signature(self.factory).parameters[key].default


CATALOGUE: dict[str, dict[str, Entry]] = {
    "features": {"shape": Entry("Shape of each boxed sound", ShapeExtractor)},
    "concepts": {"kmeans": Entry("k-means clusters", KMeansConcepts)},
    "rules": {"prism": Entry("Prism, unpruned", Prism)},
}
"""Step, then name. The first entry of a step is its default."""


@dataclass(frozen=True)
class Method:
    """How to learn. Make one with `choose_method`, which checks it and spells out every default."""

    features: str
    concepts: str
    rules: str
    settings: Mapping[str, float | None] = field(hash=False)
    seed: int

    def extractor(self) -> Extractor:
        return self._build("features")

    def detector(self) -> ConceptDetector:
        return self._build("concepts")

    def learner(self) -> RuleLearner:
        return self._build("rules")

    def entry(self, step: str) -> Entry:
        return CATALOGUE[step][getattr(self, step)]

    def settings_of(self, step: str) -> dict[str, float | None]:
        return {setting.key: self.settings[setting.key] for setting in self.entry(step).settings}

    def describe(self) -> str:
        """The command-line options that give this method."""
        options = [f"--{step} {getattr(self, step)}" for step in CATALOGUE]
        for step in CATALOGUE:
            changed = {k: v for k, v in self.settings_of(step).items() if v != self.entry(step).default(k)}
            options += [f"--set {key}={spell(value)}" for key, value in changed.items()]
        return " ".join([*options, f"--seed {self.seed}"])

    def _build(self, step: str) -> Any:
        return self.entry(step).factory(**self.settings_of(step))


def spell(value: float | None) -> str:
    """A setting's value as the user would type it."""
    return "auto" if value is None else f"{value:g}"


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
    for (step, entries), chosen in zip(CATALOGUE.items(), (features, concepts, rules), strict=True):
        name = next(iter(entries)) if chosen is None else chosen
        if name not in entries:
            raise SettingError(
                f"there is no {step} method called {name!r}; choose from: {', '.join(entries)}"
            )
        names.append(name)
        for setting in entries[name].settings:
            values[setting.key] = setting.parse(given.pop(setting.key, entries[name].default(setting.key)))
    if given:
        raise SettingError(
            f"there is no setting called {next(iter(given))!r}; choose from: {', '.join(values)}"
        )
    if not isinstance(seed, int) or not 0 <= seed <= LARGEST_SEED:
        raise SettingError(f"the seed must be a whole number from 0 to {LARGEST_SEED}")
    method = Method(names[0], names[1], names[2], values, seed)
    method.extractor()  # Some settings are only wrong in combination.
    return method
