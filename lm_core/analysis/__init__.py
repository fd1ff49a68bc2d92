"""The numbers behind the views that suit any model. Those that need counts are in `counts`."""

from lm_core.analysis.basis import Basis, Headline, affordable, whole
from lm_core.analysis.comparison import (
    FairText,
    at_common_size,
    authorship,
    compare,
    fair_text,
    why_no_bits_per_byte,
)
from lm_core.analysis.contrast import distinctive_tokens
from lm_core.analysis.cuttings import Cuttings, cuttings, merges_learnt
from lm_core.analysis.examples import example_prompt, example_sentences
from lm_core.analysis.merge_steps import MergeHistory, MergeStep, merge_history
from lm_core.analysis.next_word import Prediction, Predictor, predictor
from lm_core.analysis.overview import (
    also_in_training,
    files_read,
    first_texts,
    is_unspaced,
    looks_tokenised,
    size_of_training,
    text_lengths,
)
from lm_core.analysis.quoting import quoted
from lm_core.analysis.samples import NextStep, draw_one, next_step, sample_table
from lm_core.analysis.sentences import (
    Ranking,
    Working,
    extremes,
    first_unknown,
    impossible_ngram,
    ranking,
    scored_tokens,
    working,
)
from lm_core.analysis.vectors import (
    ENOUGH_TOKENS,
    Continuations,
    UnseenExamples,
    continuations,
    is_too_small,
    neighbours,
    unseen_examples,
    vector_map,
)

__all__ = [
    "ENOUGH_TOKENS",
    "Basis",
    "Cuttings",
    "Continuations",
    "FairText",
    "Headline",
    "MergeHistory",
    "MergeStep",
    "NextStep",
    "Prediction",
    "Predictor",
    "Ranking",
    "UnseenExamples",
    "Working",
    "affordable",
    "also_in_training",
    "at_common_size",
    "authorship",
    "compare",
    "continuations",
    "cuttings",
    "distinctive_tokens",
    "draw_one",
    "example_prompt",
    "example_sentences",
    "extremes",
    "fair_text",
    "files_read",
    "first_texts",
    "first_unknown",
    "impossible_ngram",
    "is_too_small",
    "is_unspaced",
    "looks_tokenised",
    "merge_history",
    "merges_learnt",
    "neighbours",
    "next_step",
    "predictor",
    "quoted",
    "ranking",
    "sample_table",
    "scored_tokens",
    "size_of_training",
    "text_lengths",
    "unseen_examples",
    "vector_map",
    "whole",
    "why_no_bits_per_byte",
    "working",
]
