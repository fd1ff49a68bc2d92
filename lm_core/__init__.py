"""This library reads text, trains language models on it, scores them and samples from them."""

from lm_core.analysis.classification import Classification, classify, train_each
from lm_core.base import CorpusError, SettingsError
from lm_core.export import ngram_table, write_arpa
from lm_core.models import LanguageModel, Mixture
from lm_core.models.neural import train_network
from lm_core.models.neural.pretrained.loading import pretrained
from lm_core.models.ngram import (
    AbsoluteDiscounting,
    AddK,
    Interpolation,
    KneserNey,
    MaximumLikelihood,
    Model,
    WittenBell,
    train,
    tune,
)
from lm_core.text import Corpus, Split, Upload, read_corpus, split

__all__ = [
    "AbsoluteDiscounting",
    "AddK",
    "Classification",
    "Corpus",
    "CorpusError",
    "Interpolation",
    "KneserNey",
    "LanguageModel",
    "MaximumLikelihood",
    "Mixture",
    "Model",
    "SettingsError",
    "Split",
    "Upload",
    "WittenBell",
    "classify",
    "ngram_table",
    "pretrained",
    "read_corpus",
    "split",
    "train",
    "train_each",
    "train_network",
    "tune",
    "write_arpa",
]
