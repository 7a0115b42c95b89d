"""Making concepts with no labels at all."""

import numpy as np

from ...catalogue import Method
from ...classifier.fitting import fit_concepts
from ...concepts.clusters import find_clusters
from ...concepts.shapes import Ball
from ...core.concept import Concept
from ...core.dataset import Dataset
from ...core.errors import DataError
from ...core.ids import fresh_ids
from ...core.training_set import TrainingSet
from ...model import Model
from ...project.models import add_model
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import counted
from ...runtime.progress import Progress
from .analysis import Analysis, analyse_current, apply_model, remeasured
from .find_instances import load_dataset, suited_method
from .learn_rules import nothing_found


def cluster(
    project: ProjectFolder, method: Method, progress: Progress, analysis: Analysis | None = None
) -> Analysis:
    """Add concepts for the sounds that belong to none. ``method`` is used if there is no model yet."""
    record = project.current_model()
    earlier = analyse_current(project, progress, analysis) if record else None
    analysis = earlier or _first_concepts(project, suited_method(project, method), progress)
    model, findings = analysis.model, analysis.findings
    progress.stage("Grouping sounds into concepts")
    unclaimed = np.ones(len(findings.store), bool)
    for members in findings.members.values():
        unclaimed[members.numbers] = False
    clusters = find_clusters(analysis.findings.points(progress)[unclaimed], model.method.seed, progress)
    if not clusters and earlier:
        raise DataError("the sounds that belong to no concept are too few, or too unlike, to be grouped")
    ids = fresh_ids("C", model.concepts)
    shapes = {next(ids): Ball.around(model.space, *each) for each in clusters}
    model = model.with_concepts([Concept(id_) for id_ in shapes], shapes)
    new_ids = list(shapes if earlier else model.concepts)
    analysis = remeasured(analysis, model, labels=(), concepts=new_ids, progress=progress)
    digest = record.data_digest if record else Dataset((), (), ()).digest
    progress.check()
    summary = f"Grouped sounds into {counted(len(new_ids), 'new concept')}"
    return analysis.with_model(add_model(project, analysis.model, summary, digest))


def _first_concepts(project: ProjectFolder, method: Method, progress: Progress) -> Analysis:
    """Return the analysis of a new model that has only the concepts its detector makes with no labels."""
    revision = project.revision()
    dataset = load_dataset(project, method, progress)
    if not any(len(bags.boxes) for bags in dataset.bags):
        raise nothing_found(project)
    no_truth = np.zeros((len(dataset.bags), 0), np.int8)
    training_set = TrainingSet(*dataset.clips(), truth=no_truth, labels=(), layout=method.layout)
    classifier = fit_concepts(method.detector(), training_set, method.seed, progress)
    concepts = {id_: Concept(id_) for id_ in classifier.concept_ids}
    model = Model(
        method, classifier, concepts, examples={}, recordings=len(dataset.bags), clip_s=dataset.clip_s()
    )
    return apply_model(project, model, dataset, revision, progress)
