"""These analyses need an n-gram model's counts."""

from lm_core.analysis.counts.arithmetic import Arithmetic, token_arithmetic
from lm_core.analysis.counts.copying import (
    Copying,
    MarkedSample,
    copied_shares,
    mark_copies,
    usual_shortest,
)
from lm_core.analysis.counts.frequencies import (
    Frequencies,
    Size,
    corpus_size,
    good_turing,
    token_frequencies,
    token_table,
    uncut,
    uncut_settings,
    vocabulary_growth,
    zipf,
)
from lm_core.analysis.counts.ngrams import (
    bigram_grid,
    commonest_ngrams,
    commonest_tokens,
    lines_in_context,
)
from lm_core.analysis.counts.sparsity import possible_ngrams, seen_ngrams, unknown_mass, unseen_mass

__all__ = [
    "Arithmetic",
    "Copying",
    "Frequencies",
    "MarkedSample",
    "Size",
    "bigram_grid",
    "commonest_ngrams",
    "commonest_tokens",
    "copied_shares",
    "corpus_size",
    "good_turing",
    "lines_in_context",
    "mark_copies",
    "possible_ngrams",
    "seen_ngrams",
    "token_arithmetic",
    "token_frequencies",
    "token_table",
    "uncut",
    "uncut_settings",
    "unknown_mass",
    "unseen_mass",
    "usual_shortest",
    "vocabulary_growth",
    "zipf",
]
