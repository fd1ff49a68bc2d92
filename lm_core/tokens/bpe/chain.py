"""A chain holds pieces as a linked list of tokens, so a merge touches only its own places."""

import numpy as np
import pyarrow as pa

from lm_core.base.arrays import Ints
from lm_core.base.strings import offsets_and_bytes

BYTES = 256  # a byte is its own token, and merge number `i` makes the token BYTES + i
WIDTH = 1 << 16  # a pair is the one number `left * WIDTH + right`
GAP = WIDTH - 1  # no token: it stands around each piece, and where a token was joined to the last


class Chain:
    """A chain is a linked list in which each token stays at the place of its first byte.

    tokens   GAP  a    b    c  GAP      joining at place 1 gives      GAP  ab  GAP  c  GAP
    after     1   2    3    4                                          1   3        4
    """

    def __init__(self, pieces: pa.LargeStringArray) -> None:
        offsets, data = offsets_and_bytes(pieces)
        self.tokens: Ints = np.insert(data.astype(np.int64), offsets, GAP)
        self.after: Ints = np.arange(1, len(self.tokens) + 1)
        self.before: Ints = self.after - 2

    def places(self) -> Ints:
        """Return the places where tokens stand."""
        return np.flatnonzero(self.tokens != GAP)

    def pairs_at(self, places: Ints) -> Ints:
        return self.tokens[places] * WIDTH + self.tokens[self.after[places]]

    def without_overlaps(self, places: Ints) -> Ints:
        """Keep those of the ascending places that can all be joined: `a a a` gives `aa a`."""
        overlaps = self.after[places[:-1]] == places[1:]
        if not overlaps.any():
            return places
        rows = np.arange(len(places))
        run_starts = np.maximum.accumulate(np.where(np.append(False, overlaps), 0, rows))
        return places[(rows - run_starts) % 2 == 0]  # type: ignore[no-any-return]

    def join(self, places: Ints, token: Ints | int) -> Ints:
        """Make one token of the pair at each place, and return the places whose pair is new."""
        seconds = self.after[places]
        following = self.after[seconds]
        self.tokens[places], self.tokens[seconds] = token, GAP
        self.after[places], self.before[following] = following, places
        previous = self.before[places]
        return np.concatenate((previous[self.tokens[previous] != token], places))
