"""This package finds the tokens and phrases that a reader asks for."""

from lm_core.analysis.matching.case_folding import folded
from lm_core.analysis.matching.phrases import find_phrase
from lm_core.analysis.matching.stopwords import FUNCTION_WORDS, Stopwords
from lm_core.analysis.matching.typed_labels import typed_tokens

__all__ = ["FUNCTION_WORDS", "Stopwords", "find_phrase", "folded", "typed_tokens"]
