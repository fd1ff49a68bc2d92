"""A lexicon numbers tokens: it maps spellings to ids, and ids to spellings and labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Ints
from lm_core.tokens.markers import FIRST_TOKEN, MARKER_LABELS, UNKNOWN
from lm_core.tokens.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Lexicon:
    tokenizer: Tokenizer  # fitted
    spellings: pa.LargeStringArray  # by id, markers first

    def spell(self, ids: Ints) -> list[str]:
        return list(self.spellings.take(ids).to_pylist())

    def labels(self, ids: Ints) -> pa.Array:
        """Return how each id looks on screen."""
        is_marker = ids < FIRST_TOKEN
        markers = pa.array(MARKER_LABELS, pa.large_string()).take(ids[is_marker])
        shown = self.tokenizer.labels(self.spellings.take(ids))
        return pc.replace_with_mask(shown, is_marker, markers)

    def ngram_label(self, ids: Ints) -> str:
        return " ".join(self.labels(ids).to_pylist())

    def find(self, tokens: Sequence[str] | pa.Array) -> Ints:
        """Return the id of each token of text, or UNKNOWN if it has none."""
        if not len(tokens):
            return np.zeros(0, np.int32)
        wanted = pa.array(tokens, pa.large_string()).dictionary_encode()
        codes: Ints = wanted.indices.to_numpy()
        return self._find_distinct(wanted.dictionary).take(codes)

    def translate(self, other: Lexicon) -> Ints:
        """Return, for each id of the other lexicon, the id that its token has here."""
        found = self._find_distinct(other.spellings[FIRST_TOKEN:])
        return np.concatenate((np.arange(FIRST_TOKEN), found))

    def _find_distinct(self, tokens: pa.Array) -> Ints:
        # Arrow builds a hash table of the second argument, which is usually much the shorter.
        matches = pc.index_in(self.spellings[FIRST_TOKEN:], tokens)
        ids = np.full(len(tokens), UNKNOWN, np.int32)
        own_ids = pc.indices_nonzero(matches.is_valid()).to_numpy() + FIRST_TOKEN
        ids[matches.drop_null().to_numpy()] = own_ids
        return ids
