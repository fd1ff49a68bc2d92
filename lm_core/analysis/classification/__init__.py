"""This package says which of several models most likely wrote each text."""

from lm_core.analysis.classification.classifier import (
    IMPOSSIBLE,
    NO_VERDICT,
    TIE,
    Classification,
    classify,
    train_each,
)
from lm_core.analysis.classification.gold_labels import named_in, telling_column

__all__ = [
    "IMPOSSIBLE",
    "NO_VERDICT",
    "TIE",
    "Classification",
    "classify",
    "named_in",
    "telling_column",
    "train_each",
]
