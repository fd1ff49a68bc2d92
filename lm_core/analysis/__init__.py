"""The numbers behind the views that suit any model. Those that need counts are in `counts`."""

from lm_core.analysis.by_file import FILE, by_file, file_of_each, files_of
from lm_core.analysis.classifying import (
    IMPOSSIBLE,
    NO_VERDICT,
    TIE,
    Classification,
    classify,
    train_each,
)
from lm_core.analysis.comparison import (
    FairText,
    at_common_size,
    authorship,
    compare,
    fair_text,
    why_no_bits_per_byte,
)
from lm_core.analysis.contrast import distinctive_ngrams
from lm_core.analysis.folding import folded
from lm_core.analysis.hiding import FUNCTION_WORDS, Hiding
from lm_core.analysis.ladder import LADDER, MIXTURE, subword_costs
from lm_core.analysis.phrases import find_phrase
from lm_core.analysis.quoting import quoted
from lm_core.analysis.samples import (
    NextStep,
    draw_one,
    last_text,
    next_step,
    pieces_so_far,
    sample_table,
)
from lm_core.analysis.sentences import (
    Ranking,
    Working,
    by_difficulty,
    chance_of_word,
    each_tokens_surprise,
    extremes,
    first_unknown,
    impossible_ngram,
    likeliest_at,
    ranking,
    scored_tokens,
    working,
)
from lm_core.analysis.truth import named_in, telling_column
from lm_core.analysis.typed_labels import typed_tokens
from lm_core.analysis.vectors import (
    ENOUGH_TOKENS,
    Continuations,
    Neighbours,
    UnseenExamples,
    continuations,
    example_word,
    is_too_small,
    neighbours,
    unseen_examples,
    vector_map,
)

__all__ = [
    "ENOUGH_TOKENS",
    "FILE",
    "FUNCTION_WORDS",
    "IMPOSSIBLE",
    "LADDER",
    "MIXTURE",
    "NO_VERDICT",
    "TIE",
    "Classification",
    "Continuations",
    "FairText",
    "Hiding",
    "Neighbours",
    "NextStep",
    "Ranking",
    "UnseenExamples",
    "Working",
    "at_common_size",
    "authorship",
    "by_difficulty",
    "by_file",
    "chance_of_word",
    "classify",
    "compare",
    "continuations",
    "distinctive_ngrams",
    "draw_one",
    "each_tokens_surprise",
    "example_word",
    "extremes",
    "fair_text",
    "file_of_each",
    "files_of",
    "find_phrase",
    "first_unknown",
    "folded",
    "impossible_ngram",
    "is_too_small",
    "last_text",
    "likeliest_at",
    "named_in",
    "neighbours",
    "next_step",
    "pieces_so_far",
    "quoted",
    "ranking",
    "sample_table",
    "scored_tokens",
    "subword_costs",
    "telling_column",
    "train_each",
    "typed_tokens",
    "unseen_examples",
    "vector_map",
    "why_no_bits_per_byte",
    "working",
]
