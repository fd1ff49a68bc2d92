"""This package turns texts into token ids, and back."""

from lm_core.tokens.bpe.fitting import DEFAULT_MERGES, MAX_MERGES, USUAL_MERGES
from lm_core.tokens.byte_pairs import BytePairs, Subwords
from lm_core.tokens.characters import Characters, is_unspaced
from lm_core.tokens.markers import END, FIRST_TOKEN, MARKER_LABELS, MARKERS, START, UNKNOWN
from lm_core.tokens.pretrained import PretrainedTokenizer
from lm_core.tokens.stream import Cutter, Stream, tokenize, training_stream
from lm_core.tokens.tokenizer import Tokenizer
from lm_core.tokens.vocabulary import VocabSize, Vocabulary
from lm_core.tokens.whitespace import Whitespace
from lm_core.tokens.words import Words

TOKENIZERS: dict[str, type[Tokenizer]] = {
    tokenizer.name: tokenizer for tokenizer in (Words, Whitespace, Characters, BytePairs)
}

__all__ = [
    "DEFAULT_MERGES",
    "END",
    "FIRST_TOKEN",
    "MARKERS",
    "MARKER_LABELS",
    "MAX_MERGES",
    "START",
    "TOKENIZERS",
    "UNKNOWN",
    "USUAL_MERGES",
    "BytePairs",
    "Characters",
    "Cutter",
    "PretrainedTokenizer",
    "Stream",
    "Subwords",
    "Tokenizer",
    "VocabSize",
    "Vocabulary",
    "Whitespace",
    "Words",
    "is_unspaced",
    "tokenize",
    "training_stream",
]
