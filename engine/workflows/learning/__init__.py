"""Finding a project's sounds, and learning concepts and rules from them.

The window and the command line call only the names that are listed here.
"""

from .analysis import Analysis, analyse, analyse_current
from .background_audio import background_folder, describe_background
from .box_preview import preview_boxes
from .cluster_sounds import cluster
from .find_instances import load_dataset, method_for
from .learn_rules import learn, relearn_label
from .method_choice import next_method, set_background, set_next_method
from .model_import import import_model
from .operator_removals import removed_instances

__all__ = [
    "Analysis",
    "analyse",
    "analyse_current",
    "background_folder",
    "cluster",
    "describe_background",
    "import_model",
    "learn",
    "load_dataset",
    "method_for",
    "next_method",
    "preview_boxes",
    "relearn_label",
    "removed_instances",
    "set_background",
    "set_next_method",
]
