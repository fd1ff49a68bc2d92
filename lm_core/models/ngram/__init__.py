"""N-gram models are counted, smoothed and tuned here."""

from lm_core.models.ngram.counting.counts import MAX_ORDER
from lm_core.models.ngram.method import METHODS, Smoothing, smoothing_named
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.one_order import perplexities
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
from lm_core.models.ngram.tuning import TUNING_BYTES, HeldOutText, best_values, tune

__all__ = [
    "MAX_ORDER",
    "METHODS",
    "TUNING_BYTES",
    "AbsoluteDiscounting",
    "AddK",
    "HeldOutText",
    "Interpolation",
    "KneserNey",
    "MaximumLikelihood",
    "Model",
    "Parameter",
    "Settings",
    "Smoothing",
    "WittenBell",
    "best_values",
    "default_smoothing",
    "perplexities",
    "smoothing_named",
    "train",
    "tune",
]
