"""Count-based language models."""

from lm_core.corpus import Corpus
from lm_core.errors import CorpusError, SettingsError

__all__ = ["Corpus", "CorpusError", "SettingsError"]
