"""Frequencies remembers its searches, its stop words and the options of each view."""

from lm_core.models.ngram import MAX_ORDER
from pages.workspace.choices import (
    MAX_SEARCH,
    MAX_TYPED,
    Reach,
    one_of,
    switch,
    text,
    typed,
    whole,
)
from pages.workspace.state import Workspace

MAX_GRID, MAX_HIDDEN, MAX_STOP_LIST, MAX_SPAN = 600, 10_000, 20_000, 10


def _ngrams_listed(work: Workspace) -> object:
    filters = (
        NGRAM_LENGTH,
        PREFIX,
        CONTAINING,
        COUNTED_IN,
        HIDE_PUNCTUATION,
        HIDE_COMMONEST,
        HIDE_TYPED,
    )
    return work.tokens_key(), [work[each] for each in filters]


def _hits_listed(work: Workspace) -> object:
    return work.source.cache_key, work[PHRASE], work[MATCH_CASE], work[HIT_ORDER]


COUNTED_IN = one_of("counted_in", "whole", "training")
HIDE_PUNCTUATION = switch("hide_punctuation")
HIDE_COMMONEST = whole("hide_commonest", 0, 0, MAX_HIDDEN)
HIDE_TYPED = typed("hide_typed", MAX_STOP_LIST, "the words to hide")
SEARCH = typed("search", MAX_SEARCH, "searches")
RARE_LENGTH = whole("rare_length", 2, 1, MAX_ORDER)

NGRAM_LENGTH = whole("ngram_length", 2, 1, MAX_ORDER)
PREFIX = typed("prefix", MAX_SEARCH, "searches")
CONTAINING = typed("containing", MAX_SEARCH, "searches")
NGRAM_ROW = whole("ngram_row", 0, 0, resets_with=_ngrams_listed)
GRID_TOKENS = typed("grid_tokens", MAX_GRID, "the grid's tokens")
GRID = one_of("grid", "count", "unsmoothed", "smoothed", "reconstituted")

PHRASE = typed("phrase", MAX_SEARCH, "searches")
MATCH_CASE = switch("match_case")
HIT_ORDER = one_of("hit_order", "position", "before", "match", "after")
HIT_PAGE = whole("hit_page", 1, 1, resets_with=_hits_listed)
SPAN = whole("span", 4, 1, MAX_SPAN)

FIRST_CORPUS, SECOND_CORPUS = (
    text(
        key,
        MAX_TYPED,
        reach=Reach.QUOTES_CORPUS,
        what="columns and labels",
        resets_with=Workspace.corpora_key,
    )
    for key in ("first_corpus", "second_corpus")
)
CONTRAST_LENGTH = whole("contrast_length", 1, 1, MAX_ORDER)
