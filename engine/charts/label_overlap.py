"""Whether labels that come together get the same rules (van der Wal 2022, figure 6.4)."""

import numpy as np

from ..core.errors import DataError
from ..core.grading import fires
from ..core.recording import PRESENT
from ..evaluation.rule_shape import co_occurrence, overlap_shares, rule_overlap
from ..findings.findings import Findings
from ..reports.plots.kinds import Detail, DetailItem, HeatMap
from ..runtime.progress import Progress
from .chart import Chart
from .request import ChartRequest, instance_items


def label_overlap(request: ChartRequest, progress: Progress) -> Chart:
    """Return the chart of how often each two labels come together, share rules and share evidence."""
    analysis = request.analysed(progress)
    model, dataset = analysis.model, analysis.dataset
    labels = model.labels
    if len(labels) < 2:
        raise DataError("co-occurrence needs rules for at least two labels")
    truth = np.column_stack([dataset.states(label) for label in labels])
    evidence = [_evidence(analysis.findings, label) for label in labels]
    tables = (co_occurrence(truth), rule_overlap(model.classifier), overlap_shares(evidence))

    def together(row: int, column: int) -> Detail:
        both = [
            dataset.recordings[at] for at in np.flatnonzero((truth[:, [row, column]] == PRESENT).all(axis=1))
        ]
        with_label = (truth[:, row] == PRESENT).sum()
        title = f"{len(both):,} of the {with_label:,} with {labels[row]} have {labels[column]}"
        return Detail(title, [DetailItem(recording.path, recording.id) for recording in both])

    def same_rules(row: int, column: int) -> Detail:
        column_conditions = {frozenset(rule.conditions) for rule in model.rules.in_force(labels[column])}
        row_rules = model.rules.in_force(labels[row])
        same = [rule for rule in row_rules if frozenset(rule.conditions) in column_conditions]
        items = [DetailItem(f"{rule.id}: {rule.text}", label=labels[row], rule=rule.id) for rule in same]
        return Detail(
            f"{len(same)} of the {len(row_rules)} rules of {labels[row]} are also {labels[column]}'s", items
        )

    def same_evidence(row: int, column: int) -> Detail:
        both = np.array(sorted(evidence[row] & evidence[column]), np.intp)
        parts = model.method.medium.parts
        title = (
            f"{len(both):,} of {len(evidence[row]):,} {parts} for {labels[row]} are for {labels[column]} too"
        )
        return Detail(title, instance_items(analysis.findings, both))

    titles = ("Co-occurrence", "The same rules", "The same evidence")
    return Chart(
        "Label co-occurrence beside rule overlap",
        plots=[
            HeatMap(title, rows=labels, columns=labels, values=table, detail=detail)
            for title, table, detail in zip(
                titles, tables, (together, same_rules, same_evidence), strict=True
            )
        ],
        header=["label", "other", "co_occurrence", "rule_overlap", "evidence_overlap"],
        rows=lambda: (
            [labels[row], labels[column], *(table[row, column] for table in tables)]
            for row, column in np.ndindex(len(labels), len(labels))
            if row != column
        ),
        notes=[
            f"A cell is the share of the row's {model.unit}s, rules or evidence that the column has too.",
            "Two labels that come together and share their evidence may have been mistaken for each other.",
        ],
    )


def _evidence(findings: Findings, label: str) -> set[int]:
    """Return the members of the concepts that a label's rules require, in the clips where they fire."""
    found = set()
    for rule in findings.model.rules.in_force(label):
        fired = fires(findings.fired[rule.id].scores)
        for numbers in (findings.members[concept].numbers for concept in rule.required):
            found.update(numbers[fired[findings.store.clip_of_instance[numbers]]].tolist())
    return found
