"""This module quotes stretches of a token stream from the corpus's own texts."""

from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Ints, ranges
from lm_core.text import Corpus
from lm_core.tokens.stream import Stream

LANDMARK_TOKENS = 5000  # a longer text is read in blocks of this many


class Quotation(NamedTuple):
    """Joined, the three are a stretch of one text exactly as it was written."""

    before: str
    match: str
    after: str


def quoted(
    corpus: Corpus, stream: Stream, firsts: Ints, lasts: Ints, reach: int | None = None
) -> list[Quotation]:
    """Quote stretches of the stream, with `reach` tokens around them. Markers take no room."""
    if not len(firsts):
        return []
    reach = reach or stream.tokenizer.phrase_length * 3 // 2
    opening, closing = stream.bounds_at(firsts)
    edges = np.clip([firsts - reach, firsts, lasts, lasts + reach], opening, closing)
    # A subword can begin inside a character, which then belongs to the token before it.
    first_block, last_block = np.maximum(edges[[0, 3]] - 1 - opening, 0) // LANDMARK_TOKENS
    blocks = last_block - first_block + 1
    block_starts = opening.repeat(blocks) + ranges(first_block, blocks) * LANDMARK_TOKENS
    text, positions = _blocks_end_to_end(corpus, stream, np.unique(block_starts))
    starts, ends = stream.tokenizer.locate(stream.spellings.take(stream.ids[positions]), text)
    left, first, last, right = positions.searchsorted(edges)
    start = np.where(edges[1] < closing, starts.take(first, mode="clip"), ends[first - 1])
    end = np.where(last > first, ends[last - 1], start)
    places = np.column_stack((starts[left], start, end, ends[right - 1])).tolist()
    return [Quotation(text[a:b], text[b:c], text[c:d]) for a, b, c, d in places]


def _blocks_end_to_end(corpus: Corpus, stream: Stream, block_starts: Ints) -> tuple[str, Ints]:
    """Return the text of these blocks end to end, and the position of each of their tokens."""
    opening, closing = stream.bounds_at(block_starts)
    rows, which = np.unique(stream.text_at(block_starts), return_inverse=True)
    texts = np.array(corpus.texts.take(rows).to_pylist(), object)[which].tolist()
    for block in np.flatnonzero(closing - opening > LANDMARK_TOKENS).tolist():
        landmarks = _landmarks(stream, opening[block], closing[block], texts[block])
        number = (block_starts[block] - opening[block]) // LANDMARK_TOKENS
        texts[block] = texts[block][landmarks[number] : landmarks[number + 1]]
    sizes = np.minimum(closing - block_starts, LANDMARK_TOKENS)
    return "".join(texts), ranges(block_starts, sizes)


def _landmarks(stream: Stream, opening: int, closing: int, text: str) -> list[int]:
    """Return where in a text each block starts, and where the last one ends."""
    if (key := ("landmarks", opening)) not in stream.derived:
        places = [0]
        for last in range(opening + LANDMARK_TOKENS, closing, LANDMARK_TOKENS):
            tokens = stream.spellings.take(stream.ids[last - LANDMARK_TOKENS : last])
            places.append(int(stream.tokenizer.locate(tokens, text, places[-1])[1][-1]))
        stream.derived[key] = [*places, len(text)]
    return list(stream.derived[key])
