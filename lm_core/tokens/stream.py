"""Texts as one stream of token ids, with the markers in place."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import (
    Ints,
    Progress,
    batches,
    no_progress,
    offsets_of,
    on_threads,
    sort_with_order,
)
from lm_core.base.strings import lowercased, offsets_and_bytes
from lm_core.tokens.tokenizers import TOKENIZERS, Cut

# Markers are told from text by their id, never by their spelling.
START, UNKNOWN, END = range(3)
MARKER_SPELLINGS = ("<s>", "<unk>", "</s>")
FIRST_TOKEN = len(MARKER_SPELLINGS)


@dataclass(frozen=True, eq=False)
class Stream:
    """Text `i` is `ids[starts[i]:starts[i + 1]]`, and opens with START.

    Ids number the distinct tokens by falling frequency, so a cut-off is a comparison of ids. One
    more START closes the stream, so that every token has something after it.
    """

    ids: Ints
    starts: Ints
    spellings: pa.LargeStringArray
    frequencies: Ints

    def spell(self, ids: Ints) -> list[str]:
        return list(self.spellings.take(ids).to_pylist())

    def ids_of(self, spellings: pa.Array) -> Ints:
        """The id here of each of these distinct tokens, or UNKNOWN."""
        # Arrow builds a hash table of the second argument, which is usually much the shorter.
        matches = pc.index_in(self.spellings[FIRST_TOKEN:], spellings)
        ids = np.full(len(spellings), UNKNOWN, np.int32)
        ids[matches.drop_null().to_numpy()] = (
            pc.indices_nonzero(matches.is_valid()).to_numpy() + FIRST_TOKEN
        )
        return ids

    def translate(self, other: Stream) -> Ints:
        """For each id of the other stream, the id that its token has here."""
        return np.concatenate((np.arange(FIRST_TOKEN), self.ids_of(other.spellings[FIRST_TOKEN:])))

    def text_at(self, positions: Ints) -> Ints:
        """The number of the text that holds each position."""
        return np.searchsorted(self.starts, positions, "right") - 1

    @property
    def nbytes(self) -> int:
        arrays = (self.ids, self.starts, self.spellings, self.frequencies)
        return sum(array.nbytes for array in arrays)


def tokenize(
    texts: pa.LargeStringArray,
    tokenizer: str,
    lowercase: bool,
    end_marker: bool,
    progress: Progress = no_progress,
) -> Stream:
    """Cut trimmed, non-empty texts into tokens, and number those by falling frequency."""

    def cut(rows: tuple[int, int]) -> tuple[Cut, Ints]:
        batch = texts[rows[0] : rows[1]]
        pieces = TOKENIZERS[tokenizer](lowercased(batch) if lowercase else batch)
        return pieces, np.bincount(pieces.codes, minlength=len(pieces.distinct))

    byte_offsets, _ = offsets_and_bytes(texts)
    batch_bytes = int(np.clip(byte_offsets[-1] // 8 + 1, 400_000, 2_000_000))
    cuts, counts = zip(*on_threads(cut, batches(byte_offsets, batch_bytes), progress), strict=True)
    spellings, frequencies, ids_by_code = _number_by_frequency(cuts, counts)

    markers = 1 + end_marker
    starts = offsets_of(np.concatenate([np.diff(batch.offsets) for batch in cuts]) + markers)
    first_texts = offsets_of([len(batch.offsets) - 1 for batch in cuts])
    ids = np.full(starts[-1] + 1, START, np.min_scalar_type(len(spellings)))

    def fill(batch: int) -> None:
        own_starts = starts[first_texts[batch] : first_texts[batch + 1] + 1]
        own_ids = ids[own_starts[0] : own_starts[-1]]
        own_starts = own_starts - own_starts[0]
        is_token = np.ones(len(own_ids), bool)
        is_token[own_starts[:-1]] = False
        if end_marker:
            is_token[own_starts[1:] - 1] = False
            own_ids[own_starts[1:] - 1] = END
        own_ids[is_token] = ids_by_code[batch].astype(ids.dtype).take(cuts[batch].codes)

    on_threads(fill, range(len(cuts)))
    marker_frequencies = [len(texts), 0, len(texts) * end_marker]
    return Stream(ids, starts, spellings, np.concatenate((marker_frequencies, frequencies)))


def _number_by_frequency(
    cuts: Sequence[Cut], counts: Sequence[Ints]
) -> tuple[pa.LargeStringArray, Ints, list[Ints]]:
    """All spellings, the tokens' frequencies, and for each batch the id of each of its codes."""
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


def tokenize_fragment(text: str, tokenizer: str, lowercase: bool) -> list[str]:
    """The tokens of a prompt or search term: it may be empty, and a space at its end can count."""
    text = unicodedata.normalize("NFC", text if tokenizer == "characters" else text.strip())
    if not text:
        return []
    stream = tokenize(pa.array([text], pa.large_string()), tokenizer, lowercase, end_marker=False)
    return stream.spell(stream.ids[1:-1])
