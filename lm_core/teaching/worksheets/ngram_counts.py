"""This module counts the n-grams of a tiny corpus, as a student tallies them."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum

from lm_core.tokens import markers


class Marker(Enum):
    """A sentence marker is not a string, so that no text equals one."""

    START = markers.MARKER_SPELLINGS[markers.START]
    END = markers.MARKER_SPELLINGS[markers.END]

    def __str__(self) -> str:
        return self.value


Text = tuple[str, ...]
Token = str | Marker
Ngram = tuple[Token, ...]  # a history, and then the token that follows it


def with_markers(text: Text) -> Ngram:
    return Marker.START, *text, Marker.END


def scored_ngrams(text: Text, order: int) -> list[Ngram]:
    """Return an n-gram for each token but `<s>`. No history goes back past that marker."""
    marked = with_markers(text)
    return [marked[max(end - order, 0) : end] for end in range(2, len(marked) + 1)]


class NgramCounts:
    """The counts cover every order up to `order`, but no n-gram that holds a `cut` token."""

    def __init__(self, texts: Iterable[Text], order: int, cut: Iterable[Token] = ()) -> None:
        dropped = frozenset(cut)
        longest = (ngram for text in texts for ngram in scored_ngrams(text, order))
        endings = (ngram[start:] for ngram in longest for start in range(len(ngram)))
        self.ngrams = Counter(filter(dropped.isdisjoint, endings))
        self.totals = Counter(ngram[:-1] for ngram in self.ngrams.elements())
        self.followers = Counter(ngram[:-1] for ngram in self.ngrams)
        self.tokens = {ngram[0]: n for ngram, n in self.ngrams.items() if len(ngram) == 1}
