"""Count-based language models: reading, counting, smoothing, scoring and sampling."""

from lm_core.corpus import Corpus
from lm_core.errors import CorpusError, SettingsError
from lm_core.export import ngram_table, write_arpa
from lm_core.model import Model, train
from lm_core.reading import Upload, read_corpus
from lm_core.smoothing import (
    AbsoluteDiscounting,
    AddK,
    Interpolation,
    KneserNey,
    MaximumLikelihood,
    WittenBell,
)
from lm_core.splitting import Split, split
from lm_core.tuning import tune

__all__ = [
    "AbsoluteDiscounting",
    "AddK",
    "Corpus",
    "CorpusError",
    "Interpolation",
    "KneserNey",
    "MaximumLikelihood",
    "Model",
    "SettingsError",
    "Split",
    "Upload",
    "WittenBell",
    "ngram_table",
    "read_corpus",
    "split",
    "train",
    "tune",
    "write_arpa",
]
