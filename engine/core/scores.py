"""Held-out figures."""

from dataclasses import dataclass

RULES, ALWAYS_ABSENT = "rules", "always-absent"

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


@dataclass(frozen=True)
class LabelScores:
    hits: int
    false_alarms: int
    misses: int
    auc: float | None
    average_precision: float | None

    @property
    def examples(self) -> int:
        return self.hits + self.misses

    @property
    def precision(self) -> float | None:
        return _ratio(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> float | None:
        return _ratio(self.hits, self.examples)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.hits, self.hits + self.false_alarms + self.examples)


@dataclass(frozen=True)
class Evaluation:
    """None stands for a figure that is undefined or was not measured."""

    scheme: str
    """How the recordings were held out, in words."""
    recordings: int
    methods: dict[str, dict[str, float | None]]
    """`FIGURES` for `RULES` and for each baseline."""
    labels: dict[str, LabelScores]
    """For the rules."""

    def table(self) -> list[tuple[str, list[str]]]:
        """Each measured figure's title, and its value under each method as text."""
        return [
            (title, [figure(figures[key], 1 if "_per_" in key else 3) for figures in self.methods.values()])
            for key, title in FIGURES.items()
            if self.methods[RULES][key] is not None
        ]


def figure(value: float | None, places: int = 2) -> str:
    return "–" if value is None else f"{value:.{places}f}"


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
