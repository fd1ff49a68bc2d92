"""The numbers behind the views that need an n-gram model's counts."""

from lm_core.analysis.counts.arithmetic import Arithmetic, token_arithmetic
from lm_core.analysis.counts.best import at_each_order, at_order, find_best, with_best_after
from lm_core.analysis.counts.copying import (
    Copying,
    MarkedSample,
    copied_shares,
    mark_copies,
    usual_shortest,
)
from lm_core.analysis.counts.frequencies import (
    Frequencies,
    good_turing,
    plain_counts,
    token_frequencies,
    token_table,
    uncut,
    vocabulary_growth,
    zipf,
)
from lm_core.analysis.counts.merge_curve import merge_curve
from lm_core.analysis.counts.ngrams import (
    bigram_grid,
    commonest_ngrams,
    commonest_tokens,
    lines_in_context,
)
from lm_core.analysis.counts.sweeps import (
    YOUR_SETTING,
    Sweep,
    cutoff_curve,
    learning_curve,
    method_comparison,
    order_curve,
    parameter_by_cutoff,
    parameter_curve,
)
from lm_core.analysis.counts.trials import Trial, trial_for
from lm_core.analysis.counts.unseen import unknown_token_costs, unseen_shares

__all__ = [
    "YOUR_SETTING",
    "Arithmetic",
    "Copying",
    "Frequencies",
    "MarkedSample",
    "Sweep",
    "Trial",
    "at_each_order",
    "at_order",
    "bigram_grid",
    "commonest_ngrams",
    "commonest_tokens",
    "copied_shares",
    "cutoff_curve",
    "find_best",
    "good_turing",
    "learning_curve",
    "lines_in_context",
    "mark_copies",
    "merge_curve",
    "method_comparison",
    "order_curve",
    "parameter_by_cutoff",
    "parameter_curve",
    "plain_counts",
    "token_arithmetic",
    "token_frequencies",
    "token_table",
    "trial_for",
    "uncut",
    "unknown_token_costs",
    "unseen_shares",
    "usual_shortest",
    "vocabulary_growth",
    "with_best_after",
    "zipf",
]
