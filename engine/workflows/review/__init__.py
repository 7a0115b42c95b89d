"""Questioning a model: review queues, explanations, similar sounds and cautions.

The window and the command line call only the names that are listed here.
"""

from .cautions import concept_cautions
from .clips_to_list import clip_queue
from .concept_gallery import GalleryView, concept_view
from .explanations import ConditionAccount, RuleAccount, why
from .item import ReviewItem
from .label_doubts import doubtful_labels
from .queue import QueueOrder, review_queue
from .similar_sounds import SimilarSounds, find_similar

__all__ = [
    "ConditionAccount",
    "GalleryView",
    "QueueOrder",
    "ReviewItem",
    "RuleAccount",
    "SimilarSounds",
    "clip_queue",
    "concept_cautions",
    "concept_view",
    "doubtful_labels",
    "find_similar",
    "review_queue",
    "why",
]
