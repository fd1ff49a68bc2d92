"""This module tries leaving out or replacing the first and last factors of the chain rule."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from lm_core.base.arrays import Floats
from lm_core.models.ngram import Model
from lm_core.teaching.diagnosis.differences import Difference, Differences
from lm_core.text import Corpus

NO_FIRST = Difference(
    "first factor", "left out", "You left out the first factor, P(first token | `<s>`)."
)
UNIGRAM_FIRST = Difference(
    "first factor", "unigram", "You gave the first token its unigram probability, ignoring `<s>`."
)
NO_LAST = Difference("last factor", "left out", "You left out the last factor, that of `</s>`.")


def factor_variants(model: Model, texts: Corpus) -> Iterator[tuple[Differences, list[Floats]]]:
    """Yield each sentence's surprisals, whole and after each mistake that leaves it a factor."""
    markers, whole = model.settings.markers, _surprisals(model, texts)
    openings: dict[Differences, list[Floats]] = {(): whole}
    if model.order > 1 and markers != "both":
        openings[NO_FIRST,] = [bits[1:] for bits in whole]
        pairs = zip(_surprisals(model.with_order(1), texts), whole, strict=True)
        openings[UNIGRAM_FIRST,] = [np.concatenate((one[:1], bits[1:])) for one, bits in pairs]
    endings: dict[Differences, int | None] = {(): None}
    if markers != "none":
        endings[NO_LAST,] = -1
    for opening, ending in product(openings, endings):
        sentences = [bits[: endings[ending]] for bits in openings[opening]]
        if all(map(len, sentences)):
            yield opening + ending, sentences


def _surprisals(model: Model, texts: Corpus) -> list[Floats]:
    result = model.evaluate(texts)
    return np.split(result.surprise, result.text_starts[1:-1])
