"""Everything in Earmark that works without a window.

The names in ``__all__`` are the public API and keep working from release to release. The modules below this
one are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.errors import EarmarkError
from .core.evidence import ConditionEvidence, Evidence, RuleEvidence
from .core.rule import Condition, Rule, RuleSet

if TYPE_CHECKING:
    from .baselines.apr import APR
    from .baselines.citation_knn import CitationKNN
    from .baselines.diverse_density import EMDD, DiverseDensity
    from .baselines.forest import BagForest
    from .baselines.mi_svm import MISVM, InstanceMISVM
    from .baselines.miles import MILES
    from .baselines.miml_knn import MIMLKNN
    from .charts.listing import chart_project
    from .classifier.bag_operator import BagOperator
    from .classifier.estimator import CRIClassifier
    from .classifier.filtered import FilteredClassifier
    from .concepts.call_types.detector import CallTypeConcepts
    from .concepts.published.class_kmeans import ClassKMeansConcepts
    from .concepts.published.diverse_density import DiverseDensityConcepts
    from .concepts.published.hdbscan import HdbscanConcepts
    from .concepts.published.kmeans import KMeansConcepts
    from .concepts.published.miles import MilesConcepts
    from .experiments.listing import reproduce
    from .rules.prism import Prism
    from .rules.pruned import PrunedRules
    from .scripting.project import Project
    from .synthetic.toys import make_toy
    from .workflows.exporting.plain_bags import read_bags, write_arff

__all__ = [
    "APR",
    "EMDD",
    "MILES",
    "MIMLKNN",
    "MISVM",
    "BagForest",
    "BagOperator",
    "CRIClassifier",
    "CallTypeConcepts",
    "CitationKNN",
    "ClassKMeansConcepts",
    "Condition",
    "ConditionEvidence",
    "DiverseDensity",
    "DiverseDensityConcepts",
    "EarmarkError",
    "Evidence",
    "FilteredClassifier",
    "HdbscanConcepts",
    "InstanceMISVM",
    "KMeansConcepts",
    "MilesConcepts",
    "Prism",
    "Project",
    "PrunedRules",
    "Rule",
    "RuleEvidence",
    "RuleSet",
    "chart_project",
    "make_toy",
    "read_bags",
    "reproduce",
    "write_arff",
]

# Loaded on first use, since scikit-learn takes a second to import and `earmark --help` does not need it.
_MODULES = {
    "APR": ".baselines.apr",
    "BagForest": ".baselines.forest",
    "BagOperator": ".classifier.bag_operator",
    "CRIClassifier": ".classifier.estimator",
    "CallTypeConcepts": ".concepts.call_types.detector",
    "CitationKNN": ".baselines.citation_knn",
    "ClassKMeansConcepts": ".concepts.published.class_kmeans",
    "DiverseDensity": ".baselines.diverse_density",
    "DiverseDensityConcepts": ".concepts.published.diverse_density",
    "EMDD": ".baselines.diverse_density",
    "FilteredClassifier": ".classifier.filtered",
    "HdbscanConcepts": ".concepts.published.hdbscan",
    "InstanceMISVM": ".baselines.mi_svm",
    "KMeansConcepts": ".concepts.published.kmeans",
    "MILES": ".baselines.miles",
    "MIMLKNN": ".baselines.miml_knn",
    "MISVM": ".baselines.mi_svm",
    "MilesConcepts": ".concepts.published.miles",
    "Prism": ".rules.prism",
    "Project": ".scripting.project",
    "PrunedRules": ".rules.pruned",
    "chart_project": ".charts.listing",
    "make_toy": ".synthetic.toys",
    "read_bags": ".workflows.exporting.plain_bags",
    "reproduce": ".experiments.listing",
    "write_arff": ".workflows.exporting.plain_bags",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
