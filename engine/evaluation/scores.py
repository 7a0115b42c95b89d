"""The records that an evaluation is made of, and the names of its figures."""

from dataclasses import dataclass

import numpy as np

from .intervals import Interval, auc_interval, f1_interval, share_interval

RULES, ALWAYS_ABSENT = "rules", "always-absent"
ENOUGH_EXAMPLES = 5
"""With fewer recordings than this, a label's rules and figures are mostly chance."""

FIGURES = {
    "macro_f1": "Macro F1",
    "micro_f1": "Micro F1",
    "macro_auc": "Macro AUC",
    "pooled_auc": "Pooled AUC",
    "cmap": "Mean average precision",
    "accuracy": "Accuracy",
    "rules_per_label": "Rules per label",
    "conditions_per_rule": "Conditions per rule",
    "evidence_hit_rate": "Evidence hit rate",
}
"""Key and title, in the order to show them. Accuracy comes late because rare labels make it look good."""

LABEL_FIGURES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "auc": "AUC",
    "average_precision": "AP",
}


@dataclass(frozen=True)
class LabelScores:
    """One label's held-out counts and ranking figures. ``rejections`` are the true negatives."""

    hits: int
    false_alarms: int
    misses: int
    rejections: int
    auc: float | None
    average_precision: float | None

    @property
    def examples(self) -> int:
        """How many of the recordings have the label."""
        return self.hits + self.misses

    @property
    def too_few(self) -> bool:
        """Whether there are too few examples for the figures to mean much."""
        return self.examples < ENOUGH_EXAMPLES

    @property
    def precision(self) -> float | None:
        """The share of the predictions that are right, or None if there are none."""
        return _ratio(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> float | None:
        """The share of the examples that were found, or None if there are none."""
        return _ratio(self.hits, self.examples)

    @property
    def f1(self) -> float | None:
        """The harmonic mean of precision and recall, or None with neither examples nor predictions."""
        return _ratio(2 * self.hits, self.hits + self.false_alarms + self.examples)

    def interval(self, key: str) -> Interval | None:
        """Return the 95% interval of one of `LABEL_FIGURES`, or None if that figure is undefined."""
        value = getattr(self, key)
        if value is None:
            return None
        if key == "f1":
            return f1_interval(self.hits, self.false_alarms + self.misses)
        if key == "auc":
            return auc_interval(value, self.examples, self.false_alarms + self.rejections)
        return share_interval(value, self.hits + self.false_alarms if key == "precision" else self.examples)

    def text(self, key: str) -> str:
        """Return one of `LABEL_FIGURES` with its interval, such as ``0.75 (0.41–0.93)``."""
        interval = self.interval(key)
        return figure_text(getattr(self, key)) + (
            f" ({interval[0]:.2f}–{interval[1]:.2f})" if interval else ""
        )


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each recording's scores under rules that had not seen it. The arrays are (recordings, labels)."""

    scheme: str
    """How the recordings were held out, in words."""
    paths: tuple[str, ...]
    labels: tuple[str, ...]
    truth: np.ndarray
    scores: np.ndarray
    reach: np.ndarray
    """A label is predicted while its threshold is below this."""
    instances: np.ndarray
    """The recording's instance that best matches the label's strongest rule, or -1."""
    rule_figures: dict[str, float | None]
    """The `FIGURES` that describe the rules rather than their predictions."""

    def same_as(self, other: "HeldOut") -> bool:
        """Return whether every field is equal in both."""
        return all(
            np.array_equal(mine, theirs) if isinstance(mine, np.ndarray) else mine == theirs
            for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        )


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The figures of the rules and the baselines on the same held-out recordings.

    None stands for a figure that is undefined or was not measured.
    """

    held_out: HeldOut
    thresholds: dict[str, float]
    """For the labels whose threshold a person has moved."""
    predicted: np.ndarray
    methods: dict[str, dict[str, float | None]]
    """`FIGURES` for `RULES` and for each baseline."""
    labels: dict[str, LabelScores]
    """For the rules."""

    @property
    def scheme(self) -> str:
        """How the recordings were held out, in words."""
        return self.held_out.scheme

    @property
    def recordings(self) -> int:
        """How many recordings were scored."""
        return len(self.held_out.paths)

    def table(self) -> list[tuple[str, list[str]]]:
        """Return each measured figure's title, and its value under each method as text."""
        return [
            (
                title,
                [figure_text(figures[key], 1 if "_per_" in key else 3) for figures in self.methods.values()],
            )
            for key, title in FIGURES.items()
            if self.methods[RULES][key] is not None
        ]


def figure_text(value: float | None, places: int = 2) -> str:
    """Return a number as text, or a dash for None."""
    return "–" if value is None else f"{value:.{places}f}"


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
