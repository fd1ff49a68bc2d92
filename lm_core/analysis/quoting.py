"""Stretches of the training stream, quoted from the corpus's own texts."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.base.cache import lookups
from lm_core.text import Corpus
from lm_core.tokens import END
from lm_core.tokens.stream import Stream

LANDMARK_TOKENS = 5000


class Quotation(NamedTuple):
    """Joined, the three are a stretch of one text exactly as it was written."""

    before: str
    match: str
    after: str


def quoted(corpus: Corpus, stream: Stream, firsts: Ints, lasts: Ints) -> list[Quotation]:
    """Stretches of the corpus's stream, with a few words around them. Markers take no room."""
    rows, reach = stream.text_at(firsts), stream.tokenizer.phrase_length * 3 // 2
    quotations = [Quotation("", "", "")] * len(firsts)
    for row in np.unique(rows).tolist():
        text, opening = corpus[row], stream.starts[row] + 1
        ids = stream.ids[opening : stream.starts[row + 1]]
        ids = ids[:-1] if ids[-1] == END else ids
        landmarks = _landmarks(stream, row, text, ids)
        for span in np.flatnonzero(rows == row).tolist():
            first, last = np.clip([firsts[span] - opening, lasts[span] - opening], 0, len(ids))
            landmark, skipped = divmod(max(first - reach, 0), LANDMARK_TOKENS)
            base = landmark * LANDMARK_TOKENS
            tokens = stream.spellings.take(ids[base : last + reach])
            starts, ends = stream.tokenizer.locate(tokens, text, landmarks[landmark])
            start = np.append(starts, ends[-1])[first - base]
            end = ends[last - base - 1] if last > first else start
            edges = starts[skipped], start, end, ends[-1]
            quotations[span] = Quotation(*(text[a:b] for a, b in pairwise(edges)))
    return quotations


def _landmarks(stream: Stream, row: int, text: str, ids: Ints) -> list[int]:
    """Where each block of a text's tokens starts, so that a quotation reads only its own block."""

    def walk() -> list[int]:
        places = [0]
        for last in range(LANDMARK_TOKENS, len(ids), LANDMARK_TOKENS):
            tokens = stream.spellings.take(ids[last - LANDMARK_TOKENS : last])
            places.append(int(stream.tokenizer.locate(tokens, text, places[-1])[1][-1]))
        return places

    is_long = len(ids) > LANDMARK_TOKENS
    return lookups.get(("landmarks", stream.identity, row), walk) if is_long else [0]
