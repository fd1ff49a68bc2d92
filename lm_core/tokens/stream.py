"""A tokenised corpus is one stream of token ids, with the start and end markers in place."""

import operator
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa

from lm_core.base.arrays import Flags, Ints, batches, offsets_of, sort_with_order
from lm_core.base.strings import offsets_and_bytes
from lm_core.base.threads import Progress, no_progress, on_threads
from lm_core.text.corpus import Corpus
from lm_core.tokens.lexicon import Lexicon
from lm_core.tokens.markers import END, FIRST_TOKEN, MARKER_SPELLINGS, START
from lm_core.tokens.tokenizer import Cut, Tokenizer


@dataclass(frozen=True, eq=False)
class Stream(Lexicon):
    """A stream holds all texts as ids. Text `i` is `ids[starts[i]:starts[i + 1]]`, START first.

    Ids number the distinct tokens by falling frequency, so a cut-off is a comparison of ids. One
    more START closes the stream, so that every token has something after it. "b a" and "a" are:

        spellings   <s> <unk> </s> a b
        ids         0 4 3 2  0 3 2  0
        starts      0        4      7
    """

    ids: Ints
    starts: Ints
    frequencies: Ints
    glued: Flags | None  # as in `Cut`, for each of `ids`
    identity: str = field(default_factory=lambda: uuid4().hex)
    derived: dict[object, Any] = field(default_factory=dict)  # small tables worked out from it

    def ids_above(self, cutoff: int) -> int:
        """Count the ids that are markers, or tokens whose count is above the cut-off."""
        return bisect_left(self.frequencies, -cutoff, FIRST_TOKEN, key=operator.neg)

    def text_at(self, positions: Ints) -> Ints:
        """Return the number of the text that holds each position."""
        return np.searchsorted(self.starts, positions, "right") - 1

    def bounds_at(self, positions: Ints) -> tuple[Ints, Ints]:
        """Return where the text at each position begins and ends, without its markers."""
        rows = self.text_at(positions)
        return self.starts[rows] + 1, self.starts[rows + 1] - (1 if self.frequencies[END] else 0)

    def text_lengths(self) -> Ints:
        """Return each text's length in tokens, without markers."""
        return np.diff(self.starts) - (2 if self.frequencies[END] else 1)

    @property
    def nbytes(self) -> int:
        arrays = (self.ids, self.starts, self.spellings, self.frequencies, self.glued)
        return sum(array.nbytes for array in arrays if array is not None)


type Cutter = Callable[[Corpus, Tokenizer, bool], Stream]  # such as `training_stream`


def training_stream(
    corpus: Corpus, tokenizer: Tokenizer, end_marker: bool, progress: Progress = no_progress
) -> Stream:
    """Fit the tokenizer to the corpus, and cut the corpus with it."""
    fitting = 0.5 if tokenizer.has_merges else 0.0
    fitted = tokenizer.fit(corpus, lambda done: progress(done * fitting))
    return tokenize(
        corpus.texts, fitted, end_marker, lambda done: progress(fitting + done * (1 - fitting))
    )


def tokenize(
    texts: pa.LargeStringArray,
    tokenizer: Tokenizer,
    end_marker: bool,
    progress: Progress = no_progress,
) -> Stream:
    """Cut trimmed, non-empty texts into tokens, and number those by falling frequency."""

    def cut(rows: tuple[int, int]) -> tuple[Cut, Ints]:
        pieces = tokenizer.cut(texts[rows[0] : rows[1]])
        return pieces, np.bincount(pieces.codes, minlength=len(pieces.distinct))

    byte_offsets, _ = offsets_and_bytes(texts)
    batch_bytes = int(np.clip(byte_offsets[-1] // 8 + 1, 400_000, 2_000_000))
    cuts, counts = zip(*on_threads(cut, batches(byte_offsets, batch_bytes), progress), strict=True)
    spellings, frequencies, ids_by_code = _number_by_frequency(cuts, counts)

    markers = 2 if end_marker else 1
    starts = offsets_of(np.concatenate([np.diff(batch.offsets) for batch in cuts]) + markers)
    first_texts = offsets_of([len(batch.offsets) - 1 for batch in cuts])
    ids = np.full(starts[-1] + 1, START, np.min_scalar_type(len(spellings)))
    glued = None if cuts[0].glued is None else np.zeros(len(ids), bool)

    def fill(batch: int) -> None:
        own_starts = starts[first_texts[batch] : first_texts[batch + 1] + 1]
        own = slice(own_starts[0], own_starts[-1])
        own_ids = ids[own]
        own_starts = own_starts - own_starts[0]
        is_token = np.ones(len(own_ids), bool)
        is_token[own_starts[:-1]] = False
        if end_marker:
            is_token[own_starts[1:] - 1] = False
            own_ids[own_starts[1:] - 1] = END
        own_ids[is_token] = ids_by_code[batch].astype(ids.dtype).take(cuts[batch].codes)
        if glued is not None:
            glued[own][is_token] = cuts[batch].glued

    on_threads(fill, range(len(cuts)))
    marker_frequencies = [len(texts), 0, len(texts) if end_marker else 0]
    frequencies = np.concatenate((marker_frequencies, frequencies))
    return Stream(tokenizer, spellings, ids, starts, frequencies, glued)


def _number_by_frequency(
    cuts: Sequence[Cut], counts: Sequence[Ints]
) -> tuple[pa.LargeStringArray, Ints, list[Ints]]:
    """Return all spellings, the tokens' frequencies, and each batch's map from code to id."""
    merged = pa.concat_arrays([batch.distinct for batch in cuts]).dictionary_encode()
    codes = merged.indices.to_numpy()
    frequencies = np.bincount(codes, np.concatenate(counts)).astype(np.int64)
    _, ranking = sort_with_order(frequencies.max() - frequencies)
    id_of = np.empty(len(ranking), np.int32)
    id_of[ranking] = np.arange(len(ranking)) + FIRST_TOKEN
    markers = pa.array(MARKER_SPELLINGS, pa.large_string())
    spellings = pa.concat_arrays([markers, merged.dictionary.take(ranking)])
    batch_ends = np.cumsum([len(batch.distinct) for batch in cuts])
    return spellings, frequencies[ranking], list(np.split(id_of[codes], batch_ends[:-1]))
