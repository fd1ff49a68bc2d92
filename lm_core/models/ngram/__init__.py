"""N-gram models: counting, smoothing and tuning."""

from lm_core.models.ngram.counting.counts import MAX_ORDER
from lm_core.models.ngram.method import METHODS, Smoothing, smoothing_named
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.options import RARE
from lm_core.models.ngram.parameters import Parameter
from lm_core.models.ngram.settings import Settings, train
from lm_core.models.ngram.smoothing import (
    AbsoluteDiscounting,
    AddK,
    Interpolation,
    KneserNey,
    MaximumLikelihood,
    WittenBell,
    default_smoothing,
)
from lm_core.models.ngram.tuning import tune

__all__ = [
    "MAX_ORDER",
    "METHODS",
    "RARE",
    "AbsoluteDiscounting",
    "AddK",
    "Interpolation",
    "KneserNey",
    "MaximumLikelihood",
    "Model",
    "Parameter",
    "Settings",
    "Smoothing",
    "WittenBell",
    "default_smoothing",
    "smoothing_named",
    "train",
    "tune",
]
