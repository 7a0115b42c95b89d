"""Every method by name. The app's forms, the command line and model files all draw on this one list."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any, ClassVar

from .classifier.bag_operator import BagOperator
from .classifier.training_audio import FieldTraining, PlainTraining, TrainingAudio
from .concepts.call_types.detector import CallTypeConcepts
from .concepts.detector import ConceptDetector
from .concepts.published.class_kmeans import ClassKMeansConcepts
from .concepts.published.diverse_density import DiverseDensityConcepts
from .concepts.published.hdbscan import HdbscanConcepts
from .concepts.published.kmeans import KMeansConcepts
from .concepts.published.miles import MilesConcepts
from .core.errors import DataError, SettingError
from .core.feature_layout import FeatureLayout
from .core.medium import Medium
from .instances.birdnet_extractor import BirdNetExtractor
from .instances.descriptors.encoded import ENCODER_DETAILS
from .instances.encoder_extractor import EncoderExtractor
from .instances.encoders.choice import EncoderChoice
from .instances.encoders.published import PUBLISHED
from .instances.extractor import Extractor
from .instances.images.digits import GridExtractor, PatchExtractor
from .instances.images.extractor import ImageExtractor
from .instances.images.texture import TextureExtractor
from .instances.pattern_extractor import PatternExtractor
from .instances.shape_extractor import ShapeExtractor
from .parameters.setting import Setting, Value, setting_text
from .rules.learner import RuleLearner
from .rules.prism import Prism
from .rules.pruned import PrunedRules
from .runtime.shell_words import shell_word

if TYPE_CHECKING:
    from .baselines.baseline import Baseline

LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True)
class CatalogueEntry:
    """One choice for a step of the method, or one baseline."""

    title: str
    source: type[Any] | str
    """The class or, if it is slow to import, its place within this package."""

    @property
    def factory(self) -> type[Any]:
        """The class, which takes the settings as keywords."""
        if not isinstance(self.source, str):
            return self.source
        module, _, name = self.source.rpartition(".")
        return getattr(import_module(f".{module}", __package__), name)

    @property
    def settings(self) -> tuple[Setting, ...]:
        """The settings that the class takes."""
        return self.factory.settings

    def default(self, key: str) -> Value:
        """Return a setting's default value."""
        return signature(self.factory).parameters[key].default


GIVEN = "given"
"""Stands for the features of a project whose bags came from a file, so that there is nothing to extract."""
ENCODER = "encoder"
"""Names the features that use a pretrained encoder, and their setting that says which."""
NO_OPERATOR = "none"
FIELD_TRAINING, PLAIN_TRAINING = "field", "plain"
_LEARNT_FOR_THE_FIELD = ("pattern", ENCODER)
"""The features whose call types are by default learnt from distant-sounding copies too."""


class _Nothing:
    """Stands for a step that does nothing, and so has no settings."""

    settings: ClassVar[tuple[Setting, ...]] = ()
    layout: ClassVar = FeatureLayout()
    medium: ClassVar = Medium.FEATURES
    rescaling: ClassVar = ()


CATALOGUE: dict[str, dict[str, CatalogueEntry]] = {
    "features": {
        "pattern": CatalogueEntry("Shape and rhythm around each sound", PatternExtractor),
        ENCODER: CatalogueEntry("A pretrained encoder, such as BirdNET or Perch", EncoderExtractor),
        "shape": CatalogueEntry("Shape of each boxed sound, as published", ShapeExtractor),
        "birdnet": CatalogueEntry("BirdNET embeddings, as in release 0.1", BirdNetExtractor),
        "texture": CatalogueEntry("Colour and texture of patches of several sizes", TextureExtractor),
        "grid": CatalogueEntry("Places of the light cells in a grid, as published", GridExtractor),
        "patches": CatalogueEntry("Grey levels of random patches, as published", PatchExtractor),
    },
    "concepts": {
        "calltypes": CatalogueEntry("Call types for each label", CallTypeConcepts),
        "kmeans": CatalogueEntry("k-means clusters, as published", KMeansConcepts),
        "miles": CatalogueEntry("Instances that MILES selects, as published", MilesConcepts),
        "class-kmeans": CatalogueEntry("k-means clusters of each label's bags", ClassKMeansConcepts),
        "hdbscan": CatalogueEntry("HDBSCAN clusters, with noise left out", HdbscanConcepts),
        "dd": CatalogueEntry("Peaks of Diverse Density", DiverseDensityConcepts),
    },
    "rules": {
        "pruned": CatalogueEntry("Pruned on held-out recordings", PrunedRules),
        "prism": CatalogueEntry("Prism, unpruned, as published", Prism),
    },
    "operator": {
        NO_OPERATOR: CatalogueEntry("None: learn from every instance", _Nothing),
        "faria": CatalogueEntry("Drop instances that are like those of negative bags", BagOperator),
    },
    "training": {
        FIELD_TRAINING: CatalogueEntry("Also on fainter, duller and echoing copies", FieldTraining),
        PLAIN_TRAINING: CatalogueEntry("On the recordings as they are", PlainTraining),
    },
}
"""Step, then name. The first entry of a step is its default; among features, the first for the medium.

Training has a default of its own for each method: see `usual_training`.
"""

BASELINES: dict[str, CatalogueEntry] = {
    "citation-knn": CatalogueEntry("Citation-kNN", "baselines.citation_knn.CitationKNN"),
    "miml-knn": CatalogueEntry("MIML-kNN", "baselines.miml_knn.MIMLKNN"),
    "miles": CatalogueEntry("MILES", "baselines.miles.MILES"),
    "mi-svm": CatalogueEntry("MI-SVM", "baselines.mi_svm.MISVM"),
    "mi-svm-instances": CatalogueEntry("mi-SVM", "baselines.mi_svm.InstanceMISVM"),
    "dd": CatalogueEntry("Diverse Density", "baselines.diverse_density.DiverseDensity"),
    "em-dd": CatalogueEntry("EM-DD", "baselines.diverse_density.EMDD"),
    "apr": CatalogueEntry("APR", "baselines.apr.APR"),
    "forest": CatalogueEntry("Forest", "baselines.forest.BagForest"),
}
"""The other classifiers that rules can be compared with, by name."""


@dataclass(frozen=True)
class Method:
    """How to learn. Make one with `choose_method`, which checks it and spells out every default."""

    features: str
    concepts: str
    rules: str
    settings: Mapping[str, Value] = field(hash=False)
    seed: int
    operator: str = NO_OPERATOR
    training: str = GIVEN

    def extractor(self) -> Extractor:
        """Return the extractor for audio. Raises `DataError` if the method is for anything else."""
        if self.medium is not Medium.AUDIO:
            raise DataError(f"these rules are for {self.medium}, so they cannot be applied to audio")
        return self._build("features")

    def file_extractor(self) -> Extractor | ImageExtractor:
        """Return the extractor for audio or for images, whichever the method is for."""
        return self._build("features") if self.medium is Medium.IMAGES else self.extractor()

    @property
    def encoder(self) -> EncoderChoice | None:
        """The pretrained encoder, for the ``encoder`` features."""
        return self._build("features").encoded.choice if self.features == ENCODER else None

    def bag_operator(self) -> BagOperator | None:
        """Return the operator that drops instances before learning, if one is chosen."""
        return None if self.operator == NO_OPERATOR else self._build("operator")

    def training_audio(self) -> TrainingAudio:
        """Return what is learnt from besides the recordings. For anything but audio, that is nothing."""
        return PlainTraining() if self.training == GIVEN else self._build("training")

    @property
    def medium(self) -> Medium:
        """Whether the features are for audio or images, or come from a file."""
        return self.entry("features").factory.medium

    def detector(self) -> ConceptDetector:
        """Return a new, unfitted detector of concepts."""
        return self._build("concepts")

    def learner(self) -> RuleLearner:
        """Return a new, unfitted learner of rules."""
        return self._build("rules")

    @property
    def rescaling(self) -> tuple[str, ...]:
        """The keys of the settings that change what a feature means."""
        return self.entry("features").factory.rescaling

    @property
    def layout(self) -> FeatureLayout:
        """What a detector may assume about the features."""
        return self.entry("features").factory.layout

    @property
    def steps(self) -> tuple[str, ...]:
        """The steps that have something to choose."""
        return tuple(step for step in CATALOGUE if getattr(self, step) != GIVEN)

    def for_given_features(self) -> "Method":
        """Return the method for bags from a feature file, which have nothing to extract."""
        return self.changed(features=GIVEN)

    def changed(self, settings: Mapping[str, Value] | None = None, **names: str) -> "Method":
        """Return the method with other settings, or other entries for some steps.

        A step whose entry changes starts from that entry's defaults.
        """
        chosen: dict[str, str] = {step: getattr(self, step) for step in CATALOGUE} | names
        if "training" not in names and self.training == usual_training(self.features, self.concepts):
            chosen["training"] = usual_training(chosen["features"], chosen["concepts"])
        same = (step for step, name in chosen.items() if name == getattr(self, step))
        kept = {key: value for step in same for key, value in self._values_of(step).items()}
        if settings and ENCODER in settings:
            kept = {key: value for key, value in kept.items() if key not in ENCODER_DETAILS}
        elif settings and settings.keys() & set(ENCODER_DETAILS):
            kept.pop("encoder_id", None)
        if chosen["training"] != GIVEN:
            kept["background"] = self.training_audio().background
        return choose_method(**chosen, settings={**kept, **(settings or {})}, seed=self.seed)

    def entry(self, step: str) -> CatalogueEntry:
        """Return the catalogue's entry that is chosen for a step."""
        return _entry(step, getattr(self, step))

    def settings_of(self, step: str) -> dict[str, Value]:
        """Return the values of one step's settings that bear on its results, by key.

        An encoder counts by its content, so the name or path under which it was chosen is left out.
        """
        return {key: value for key, value in self._values_of(step).items() if key != ENCODER}

    def finds_like(self, other: "Method") -> bool:
        """Return whether both methods turn a recording into the same instances."""
        return self.features == other.features and self.settings_of("features") == other.settings_of(
            "features"
        )

    def measures_like(self, other: "Method") -> bool:
        """Return whether a sound has comparable features under both, so one's concepts suit the other."""
        same = (self.settings[key] == other.settings[key] for key in self.rescaling)
        return self.features == other.features and all(same)

    def describe(self) -> str:
        """Return the command-line options that give this method, without a usual operator or training."""
        usual = {"operator": NO_OPERATOR, "training": _training_for(self.features, self.concepts, None)}
        options = [
            f"--{step} {getattr(self, step)}" for step in self.steps if getattr(self, step) != usual.get(step)
        ]
        implied = {"encoder_id"}
        if encoder := self.encoder:
            options[0] = f"--encoder {shell_word(encoder.source)}"
            if named := PUBLISHED.get(encoder.source):
                implied = set(ENCODER_DETAILS) - (set() if encoder.peak == named.peak else {"encoder_peak"})
        for step in self.steps:
            options += [
                f"--set {key}={shell_word(setting_text(value))}"
                for key, value in self.settings_of(step).items()
                if value != self.entry(step).default(key) and key not in implied
            ]
        return " ".join([*options, f"--seed {self.seed}"])

    def _values_of(self, step: str) -> dict[str, Value]:
        return {setting.key: self.settings[setting.key] for setting in self.entry(step).settings}

    def _build(self, step: str) -> Any:
        return self.entry(step).factory(**self._values_of(step))


def choose_method(
    features: str | None = None,
    concepts: str | None = None,
    rules: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    operator: str | None = None,
    training: str | None = None,
) -> Method:
    """Return the method with these entries and settings, and the default for all that is not given.

    Raises `SettingError` for an unknown name or key, or a value out of range. An encoder that is not yet
    recorded by its content is read for that, which raises `InputError` if its file will not do.
    """
    given = dict(settings or {})
    if features is None and ENCODER in given:
        features = ENCODER
    names, values = {}, {}
    for step, chosen in zip(CATALOGUE, (features, concepts, rules, operator, training), strict=True):
        if step == "training":
            names[step] = _training_for(names["features"], names["concepts"], chosen)
        else:
            names[step] = next(iter(CATALOGUE[step])) if chosen is None else chosen
        entry = _entry(step, names[step])
        for setting in entry.settings:
            values[setting.key] = setting.parse(given.pop(setting.key, entry.default(setting.key)))
    if given:
        raise SettingError(_unknown_setting(next(iter(given)), list(values)))
    if not isinstance(seed, int) or not 0 <= seed <= LARGEST_SEED:
        raise SettingError(f"the seed must be a whole number from 0 to {LARGEST_SEED}")
    method = Method(**names, settings=values, seed=seed)
    if method.features != GIVEN:
        extractor = method.file_extractor()  # Some settings are only wrong in combination.
        if isinstance(extractor, EncoderExtractor):
            return replace(method, settings=values | extractor.encoded.details)
    return method


def entries_for(step: str, medium: Medium) -> dict[str, CatalogueEntry]:
    """Return a step's entries that suit a project of this medium, by name, the default first."""
    entries = CATALOGUE[step].items()
    return {name: entry for name, entry in entries if step != "features" or entry.factory.medium is medium}


def choose_baseline(text: str) -> "Baseline":
    """Return the baseline that a name gives, with any settings: ``citation-knn:references=3,citers=5``."""
    name, _, rest = text.partition(":")
    if name not in BASELINES:
        raise SettingError(f"there is no baseline called {name!r}; choose from: {', '.join(BASELINES)}")
    settings = {setting.key: setting for setting in BASELINES[name].settings}
    values = {}
    for key, _, value in (pair.strip().partition("=") for pair in rest.split(",") if pair):
        if key not in settings:
            raise SettingError(f"{name} has no setting called {key!r}; choose from: {', '.join(settings)}")
        values[key] = settings[key].parse(value)
    return BASELINES[name].factory(**values)


def usual_training(features: str, concepts: str) -> str:
    """Return the default training. The published methods and the ``birdnet`` features learn as they did."""
    if _entry("features", features).factory.medium is not Medium.AUDIO:
        return GIVEN
    return FIELD_TRAINING if features in _LEARNT_FOR_THE_FIELD and concepts == "calltypes" else PLAIN_TRAINING


def _training_for(features: str, concepts: str, chosen: str | None) -> str:
    """Return the training that was chosen, or the default. Only audio has a choice."""
    usual = usual_training(features, concepts)
    return usual if usual == GIVEN or chosen in (None, GIVEN) else chosen


def _entry(step: str, name: str) -> CatalogueEntry:
    if step in ("features", "training") and name == GIVEN:
        return CatalogueEntry("As in the file", _Nothing)
    if name not in CATALOGUE[step]:
        raise SettingError(
            f"there is no {step} method called {name!r}; choose from: {', '.join(CATALOGUE[step])}"
        )
    return CATALOGUE[step][name]


def _unknown_setting(key: str, known: list[str]) -> str:
    """Return the message for a setting that no chosen entry has."""
    if key == "background":
        return "background audio can only be used in a project of recordings"
    for step, entries in CATALOGUE.items():
        for name, entry in entries.items():
            if any(setting.key == key for setting in entry.settings):
                return f"{key} is a setting of --{step} {name}, which was not chosen"
    return f"there is no setting called {key!r}; choose from: {', '.join(known)}"
