"""The numbers behind the views that suit any model. Those that need counts are in `counts`."""

from lm_core.analysis.comparison import at_common_size, authorship, compare
from lm_core.analysis.contrast import distinctive_tokens
from lm_core.analysis.overview import (
    also_in_training,
    files_read,
    first_texts,
    is_unspaced,
    size_of_training,
    text_lengths,
)
from lm_core.analysis.samples import draw_one, next_step, sample_table
from lm_core.analysis.sentences import (
    evaluated,
    extremes,
    impossible_ngram,
    labelled,
    ranking,
    working,
)

__all__ = [
    "also_in_training",
    "at_common_size",
    "authorship",
    "compare",
    "distinctive_tokens",
    "draw_one",
    "evaluated",
    "extremes",
    "files_read",
    "first_texts",
    "impossible_ngram",
    "is_unspaced",
    "labelled",
    "next_step",
    "ranking",
    "sample_table",
    "size_of_training",
    "text_lengths",
    "working",
]
