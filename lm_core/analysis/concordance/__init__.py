"""A concordance shows each use of a word or phrase, its place in its file, and its collocates."""

from lm_core.analysis.concordance.collocates import collocates
from lm_core.analysis.concordance.kwic import (
    LineIndex,
    dispersion,
    file_ends,
    hits_by_file,
    line_index,
    lines,
    passages,
)
from lm_core.analysis.concordance.searching import Hits, Index, concordance, example_query, search

__all__ = [
    "Hits",
    "Index",
    "LineIndex",
    "collocates",
    "concordance",
    "dispersion",
    "example_query",
    "file_ends",
    "hits_by_file",
    "line_index",
    "lines",
    "passages",
    "search",
]
