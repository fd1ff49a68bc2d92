"""From texts to token ids, and back."""

from lm_core.tokens.characters import Characters
from lm_core.tokens.markers import END, FIRST_TOKEN, MARKER_LABELS, MARKERS, START, UNKNOWN
from lm_core.tokens.stream import training_stream
from lm_core.tokens.tokenizer import Tokenizer
from lm_core.tokens.vocabulary import VocabSize, Vocabulary
from lm_core.tokens.whitespace import Whitespace
from lm_core.tokens.words import Words

TOKENIZERS: dict[str, type[Tokenizer]] = {
    tokenizer.name: tokenizer for tokenizer in (Words, Whitespace, Characters)
}

__all__ = [
    "END",
    "FIRST_TOKEN",
    "MARKERS",
    "MARKER_LABELS",
    "START",
    "TOKENIZERS",
    "UNKNOWN",
    "Characters",
    "Tokenizer",
    "VocabSize",
    "Vocabulary",
    "Whitespace",
    "Words",
    "training_stream",
]
