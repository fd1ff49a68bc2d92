"""The numbers behind the views that need an n-gram model's counts."""

from lm_core.analysis.counts.arithmetic import Arithmetic, token_arithmetic
from lm_core.analysis.counts.copying import MarkedSample, copied_shares, mark_copies, usual_shortest
from lm_core.analysis.counts.frequencies import (
    good_turing,
    token_table,
    uncut,
    vocabulary_growth,
    zipf,
)
from lm_core.analysis.counts.ngrams import (
    bigram_grid,
    commonest_ngrams,
    commonest_tokens,
    lines_in_context,
)
from lm_core.analysis.counts.sweeps import (
    cutoff_curve,
    learning_curve,
    method_comparison,
    order_curve,
    parameter_by_cutoff,
    parameter_curve,
)
from lm_core.analysis.counts.trials import (
    Trial,
    at_each_order,
    at_order,
    best_settings,
    sample_of,
    trial_for,
    with_best_after,
)
from lm_core.analysis.counts.unseen import unseen_shares

__all__ = [
    "Arithmetic",
    "MarkedSample",
    "Trial",
    "at_each_order",
    "at_order",
    "best_settings",
    "bigram_grid",
    "commonest_ngrams",
    "commonest_tokens",
    "copied_shares",
    "cutoff_curve",
    "good_turing",
    "learning_curve",
    "lines_in_context",
    "mark_copies",
    "method_comparison",
    "order_curve",
    "parameter_by_cutoff",
    "parameter_curve",
    "sample_of",
    "token_arithmetic",
    "token_table",
    "trial_for",
    "uncut",
    "unseen_shares",
    "usual_shortest",
    "vocabulary_growth",
    "with_best_after",
    "zipf",
]
