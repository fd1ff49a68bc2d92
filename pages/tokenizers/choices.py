"""Tokenizers remembers the texts to tokenise, and the source and step of the BPE merges."""

from lm_core.teaching import MAX_CORPUS_CHARACTERS
from lm_core.tokens import MAX_MERGES
from pages.workspace.choices import MAX_CUT, one_of, typed, whole

_EXAMPLE = "The keeper counted 1,234 strawberries."
_EXERCISE = "keep keep keep keeper keeper deep deep deeper deepest steep sleep sleeper"

CUT_TEXT = typed("cut_text", MAX_CUT, "the texts to cut", _EXAMPLE)
OTHER_TEXT = typed("other_text", MAX_CUT, "the texts to cut")
MERGE_SOURCE = one_of("merge_source", "corpus", "exercise")
MERGE_EXERCISE = typed("merge_exercise", MAX_CORPUS_CHARACTERS, "the exercise", _EXERCISE)
MERGE_STEP = whole(
    "merge_step",
    0,
    0,
    MAX_MERGES,
    resets_with=lambda work: (work.source.cache_key, work[MERGE_SOURCE], work[MERGE_EXERCISE]),
)
