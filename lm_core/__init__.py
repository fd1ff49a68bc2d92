"""Count-based language models: reading, counting, smoothing, scoring and sampling."""

from lm_core.base.errors import CorpusError, SettingsError
from lm_core.export import ngram_table, write_arpa
from lm_core.models.ngram.model import Model, train
from lm_core.models.ngram.smoothing import (
    AbsoluteDiscounting,
    AddK,
    Interpolation,
    KneserNey,
    MaximumLikelihood,
    WittenBell,
)
from lm_core.models.ngram.tuning import tune
from lm_core.text.corpus import Corpus
from lm_core.text.reading import Upload, read_corpus
from lm_core.text.splitting import Split, split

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
