"""This package says which of several models most likely wrote each text."""

from lm_core.analysis.classification.classifier import (
    NO_VERDICT,
    Classification,
    classify,
    train_each,
)
from lm_core.analysis.classification.gold_labels import gold_label_column, named_in

__all__ = [
    "NO_VERDICT",
    "Classification",
    "classify",
    "gold_label_column",
    "named_in",
    "train_each",
]
