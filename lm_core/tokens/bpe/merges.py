"""This module holds learnt merges, and applies them to any pieces."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lm_core.base.arrays import Ints
from lm_core.tokens.bpe.chain import BYTES, GAP, WIDTH, Chain
from lm_core.tokens.bpe.learning import Merge
from lm_core.tokens.bpe.spelling import spelt

BYTES_PER_MERGE = 200
_NEVER = WIDTH - 1  # a wave after all others


class Joins(NamedTuple):
    """Joins record all that the merges did to some pieces, so that any step can be read off."""

    unmerged: Ints  # their bytes, with a GAP around each piece
    made: Ints  # for each byte, the token that joining it to the one before made; GAP if none did

    def tokens_after(self, merges: int) -> Ints:
        """Return the tokens after so many merges, with the gaps."""
        is_joined = self.made < BYTES + merges
        # A token's last join made it, and the last has the highest number.
        numbers = np.where(is_joined, self.made, self.unmerged)
        tokens: Ints = np.maximum.reduceat(numbers, np.flatnonzero(~is_joined))
        return tokens


@dataclass(frozen=True, repr=False)
class Merges:
    in_order: tuple[Merge, ...] = ()

    def __len__(self) -> int:
        return len(self.in_order)

    def __hash__(self) -> int:
        return hash((len(self), self.in_order[-1:]))  # it is in many cache keys, so must be quick

    def first(self, number: int) -> Merges:
        return self if number >= len(self) else Merges(self.in_order[:number])

    @property
    def nbytes(self) -> int:
        return len(self) * BYTES_PER_MERGE + int(self.spellings.nbytes)

    @cached_property
    def spellings(self) -> pa.LargeStringArray:
        """Return the spelling of every token, by its number."""
        tokens = [bytes([byte]) for byte in range(BYTES)]
        for left, right, _ in self.in_order:
            tokens.append(tokens[left] + tokens[right])
        return pa.array(map(spelt, tokens), pa.large_string())

    def apply(self, pieces: pa.LargeStringArray) -> Joins:
        """Merge the pieces a wave at a time, as if by each merge in turn, from left to right."""
        chain = Chain(pieces)
        unmerged, made = chain.tokens.astype(np.uint16), np.full(len(chain.tokens), GAP, np.uint16)
        # For each place, the token that its pair would make, and in which wave.
        token, wave = np.zeros_like(made), np.full_like(made, _NEVER)
        changed = chain.places()
        while True:
            token[changed], wave[changed] = self._look_up(chain.pairs_at(changed))
            if (now := wave.min()) == _NEVER:
                return Joins(unmerged, made)
            places = chain.without_overlaps(np.flatnonzero(wave == now))
            seconds = chain.after[places]
            made[seconds], wave[seconds] = token[places], _NEVER
            changed = chain.join(places, token[places])

    def undone(self, tokens: list[int], kept: int) -> list[int]:
        """Return the tokens as they were when only the first `kept` merges had been made."""
        earlier, pending = [], tokens[::-1]
        while pending:
            if (token := pending.pop()) < BYTES + kept:
                earlier.append(token)
            else:
                left, right, _ = self.in_order[token - BYTES]
                pending += right, left
        return earlier

    def _look_up(self, pairs: Ints) -> tuple[Ints, Ints]:
        known, tokens, waves = self._by_pair
        rows = known.searchsorted(pairs)
        return tokens[rows], np.where(known[rows] == pairs, waves[rows], _NEVER)

    @cached_property
    def _by_pair(self) -> tuple[Ints, Ints, Ints]:
        """Return the sorted pairs, each with its token and its wave.

        A last row stands above any pair.
        """
        pairs = np.array([*(left * WIDTH + right for left, right, _ in self.in_order), WIDTH**2])
        order = pairs.argsort()
        return pairs[order], BYTES + order, np.array([*self._waves(), _NEVER], np.uint16)[order]

    def _waves(self) -> list[int]:
        """Return each merge's wave. Waves are far fewer, and order within one cannot matter.

        A merge must wait only for those that make its tokens, and for earlier ones that could take
        them away: `b c` waits for `a b` and for `c d`.
        """
        made_in = [0] * BYTES
        as_left, as_right = [0] * (BYTES + len(self)), [0] * (BYTES + len(self))
        for left, right, _ in self.in_order:
            wave = 1 + max(made_in[left], made_in[right], as_right[left], as_left[right])
            as_left[left], as_right[right] = max(as_left[left], wave), max(as_right[right], wave)
            made_in.append(wave)
        return made_in[BYTES:]
