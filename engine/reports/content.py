"""What a report says, whichever format it is written in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..core.annotation import Annotation, Scope
from ..core.concept import Concept
from ..core.recording import STATE_NAMES, STATE_OF, Recording
from ..core.rule import Rule
from ..core.species import Species
from ..evaluation.scores import LABEL_FIGURES, Evaluation, LabelScores, figure_text
from ..media.specimen import BoxedSpecimen
from ..model import Model
from ..runtime.phrases import counted, utc_minute

SCORE_HEADINGS = ("Recordings", "Hits", "False alarms", "Misses", *LABEL_FIGURES.values())
VERDICT_HEADINGS = ("Recording", "About", "Verdict", "Note", "By", "When")
EDIT_HEADINGS = ("When", "By", "Edit")


@dataclass(frozen=True, eq=False)
class Exhibit:
    """Some sounds to hear in turn, or some patches, and a picture of the first."""

    fragments: Sequence[BoxedSpecimen]
    sources: Sequence[str]
    """The recording of each fragment."""

    @property
    def places(self) -> list[str]:
        return [shown.place_in(path) for path, shown in zip(self.sources, self.fragments, strict=True)]


@dataclass(frozen=True)
class ConceptCard:
    concept: Concept
    exhibit: Exhibit
    extent: str
    """Such as ``40 sounds in 9 recordings``."""


@dataclass(frozen=True)
class Case:
    """A hit, a false alarm or a miss."""

    outcome: str
    recording: Recording
    score: float
    exhibit: Exhibit


@dataclass(frozen=True)
class ScoreRow:
    basis: str
    """What they were measured on."""
    scores: LabelScores
    held_out: bool

    @property
    def cells(self) -> list[str]:
        """Under `SCORE_HEADINGS`. An interval would lend in-sample figures a weight that they lack."""
        s = self.scores
        counts = [f"{s.examples}{', too few' * s.too_few}", str(s.hits), str(s.false_alarms), str(s.misses)]
        return counts + [
            s.text(key) if self.held_out else figure_text(getattr(s, key)) for key in LABEL_FIGURES
        ]


@dataclass(frozen=True)
class Change:
    made: str
    author: str
    summary: str

    @property
    def cells(self) -> list[str]:
        return [utc_minute(self.made), self.author, self.summary]


@dataclass(frozen=True)
class Judgement:
    path: str
    annotation: Annotation

    @property
    def cells(self) -> list[str]:
        a = self.annotation
        sound = f"at {a.start_s:.2f} s, {a.box.describe()}"
        about = {
            Scope.RECORDING: "The whole recording",
            Scope.CLIP: f"The clip from {a.start_s:g} to {a.end_s:.5g} s",
            Scope.BOX: f"A drawn box {sound}",
            Scope.SOUND: f"A sound {sound}",
        }[a.scope]
        verdict = str(a.verdict) if a.is_boxed else STATE_NAMES[STATE_OF[a.verdict]]
        return [self.path, about, verdict, a.note, a.author, utc_minute(a.made)]


@dataclass(frozen=True)
class Section:
    """One species."""

    species: Species
    rules: Sequence[Rule]
    figures: Sequence[ScoreRow]
    """The first are those of the rules as printed."""
    cautions: Sequence[str]
    cases: Sequence[Case]
    judgements: Sequence[Judgement]
    changes: Sequence[Change]
    concepts: Sequence[str]

    @property
    def cases_note(self) -> str:
        if self.figures[0].held_out:
            return "Held out: each shows what best matched rules learnt without its recording."
        return "From these rules on the project's own recordings: each shows what matched best."


@dataclass(frozen=True)
class Report:
    title: str
    model: Model
    evaluation: Evaluation | None
    sections: Sequence[Section]
    cards: Mapping[str, ConceptCard]
    cautions: Sequence[str]
    facts: Sequence[tuple[str, str]]
    """The version, the data and the settings."""
    changes: Sequence[Change]
    """The edits that concern no one label."""
    recordings: Sequence[tuple[Recording, str]]
    """Each with its fingerprint, if it could be read."""

    @property
    def exhibits(self) -> list[Exhibit]:
        cases = (case.exhibit for section in self.sections for case in section.cases)
        return [
            exhibit
            for exhibit in (*(card.exhibit for card in self.cards.values()), *cases)
            if exhibit.fragments
        ]

    @property
    def problems(self) -> list[str]:
        return [
            f"{r.path}: {'left out: ' * (not fingerprint)}{r.info.message}"
            for r, fingerprint in self.recordings
            if r.info.message
        ]

    @property
    def introduction(self) -> str:
        model, rules = self.model, sum(rule.enabled for section in self.sections for rule in section.rules)
        clip_s = model.method.settings.get("clip_s")
        shown = counted(len(model.labels), "label")
        shown = shown if len(self.sections) == len(model.labels) else f"{len(self.sections)} of {shown}"
        where = f"within one clip of about {clip_s:g} s" if clip_s else f"in one {model.unit}"
        return (
            f"{counted(rules, 'rule')} for {shown}, learnt from {counted(model.recordings, model.unit)}. "
            f"A concept is a group of similar {model.method.medium.parts}. "
            "A label is reported when any one of its rules holds "
            f"{where}. A match to a concept runs from 0 to 1, and a rule says what it must be above. "
            "A rule's support and precision are from the recordings that it was learnt on, which flatters it."
        )

    @property
    def scores_note(self) -> str:
        if not self.evaluation:
            return ""
        return (
            f"From {self.evaluation.scheme} on {counted(self.evaluation.recordings, self.model.unit)}, over "
            "all the project's labels: concepts and rules were learnt again without the recordings that they "
            "were scored on. Most labels are absent from most recordings, so always saying “absent” is very "
            "accurate. Judge by F1 and AUC. Brackets hold 95% intervals, and AP is average precision."
        )

    def training(self, rule: Rule) -> str:
        examples = self.model.examples[str(rule.label)]
        return f"Training: support {rule.support} of {examples}, precision {figure_text(rule.precision)}"
