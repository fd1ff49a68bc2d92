"""Byte-pair encoding (BPE) can be replayed, to show how it stood after any number of merges."""

import re
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.base.arrays import Ints, sort_with_order
from lm_core.base.errors import check_text
from lm_core.base.threads import Progress, no_progress
from lm_core.teaching.token_tables import subword_table
from lm_core.text import Corpus, typed_texts
from lm_core.tokens import BytePairs
from lm_core.tokens.bpe.chain import BYTES, GAP, WIDTH
from lm_core.tokens.bpe.fitting import check_merges
from lm_core.tokens.bpe.learning import LEAST_COUNT
from lm_core.tokens.bpe.merges import Joins
from lm_core.tokens.bpe.pieces import counted_pieces
from lm_core.tokens.bpe.spelling import bytes_of, spelt

MAX_TABLE_ROWS = 100
# An end-of-word mark is dropped, since here a word's edge is the space before it.
_WORD, _COUNT = r"(?P<word>\w(?: \w)+?|\w+?) ?(?:_|</w>)?", r"(?P<count>[1-9][0-9]{0,2})"
_COUNT_FIRST = re.compile(rf"{_COUNT}[\s:,×]+{_WORD}$")
_COUNT_LAST = re.compile(rf"{_WORD}[\s:,×]+{_COUNT}$")


class Pair(NamedTuple):
    """A pair holds the labels of two adjacent tokens and of their merge, and its count."""

    left: str
    right: str
    joined: str
    occurrences: int


class MergeStep(NamedTuple):
    merges: int  # how many have been made
    pairs: pd.DataFrame  # the commonest now, as they would win: left, right, count
    winner: Pair | None  # None once no pair occurs twice
    pieces: pd.DataFrame  # of the typed text: label, id
    tokens: int  # the length of the corpus now


@dataclass(frozen=True, eq=False)
class MergeHistory:
    tokenizer: BytePairs  # after the last merge
    joins: Joins  # of the corpus's distinct pieces
    counts: Ints  # of each piece

    @property
    def merges(self) -> int:
        return self.tokenizer.merges

    def after(self, merges: int, text: str = "", top: int = 10) -> MergeStep:
        """Return the state after this many merges. A number past the last gives the last step."""
        check_merges(merges)
        check_text(text)
        merges = min(merges, self.merges)
        tokens = self.joins.tokens_after(merges).astype(np.int64)
        gaps = np.flatnonzero(tokens == GAP)
        weights = self.counts.repeat(np.diff(gaps))
        pairs, counts = _commonest_pairs(tokens, weights, max(top, 1))
        lefts, rights = (self.tokenizer.all_tokens.take(side) for side in np.divmod(pairs, WIDTH))
        labels = self.tokenizer.labels
        table = pd.DataFrame(
            {
                "left": labels(lefts).to_pandas(),
                "right": labels(rights).to_pandas(),
                "count": counts,
            }
        )
        winner = None
        if len(counts) and counts[0] >= LEAST_COUNT:
            joined = self.tokenizer.label(
                spelt(bytes_of(lefts[0].as_py()) + bytes_of(rights[0].as_py()))
            )
            winner = Pair(table.left[0], table.right[0], joined, int(counts[0]))
        pieces = subword_table(self.tokenizer, text, merges)
        length = int(weights.sum() - self.counts.sum())
        return MergeStep(merges, table[:top], winner, pieces, length)

    def table(self) -> pd.DataFrame:
        """Return a row per merge: its pair, the pair's count, and the id of the new token."""
        labels = self.tokenizer.labels(self.tokenizer.all_tokens).to_pylist()
        rows = [
            (number, labels[left], labels[right], count, BYTES + number - 1)
            for number, (left, right, count) in enumerate(self.tokenizer.learnt.in_order, start=1)
        ]
        return pd.DataFrame(rows, columns=["merge", "left", "right", "count", "id"])

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.tokenizer.learnt, *self.joins, self.counts))


def exercise_corpus(typed: str) -> Corpus:
    """Read running text, or a textbook's table with lines like `5 l o w _` or `low: 5`."""
    lines = typed_texts(typed)
    rows = [row for line in lines if (row := _COUNT_FIRST.match(line) or _COUNT_LAST.match(line))]
    if len(rows) < len(lines) or len(rows) > MAX_TABLE_ROWS:
        return Corpus.from_texts(lines)
    words = [[row["word"].replace(" ", "")] * int(row["count"]) for row in rows]
    return Corpus.from_texts(list(chain.from_iterable(words)))


def merge_history(
    corpus: Corpus, tokenizer: BytePairs, progress: Progress = no_progress
) -> MergeHistory:
    """Replay the merges that the tokenizer has learnt from the corpus."""
    pieces = counted_pieces(corpus.texts, tokenizer.lowercase, progress)
    return MergeHistory(tokenizer, tokenizer.learnt.apply(pieces.distinct), pieces.counts)


def _commonest_pairs(tokens: Ints, weights: Ints, number: int) -> tuple[Ints, Ints]:
    places = np.flatnonzero((tokens[:-1] != GAP) & (tokens[1:] != GAP))
    pairs, order = sort_with_order(tokens[places] * WIDTH + tokens[places + 1])
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
    counts = np.add.reduceat(weights[places[order]], firsts)
    _, ranking = sort_with_order(counts.max(initial=0) - counts)  # ties stay in the pairs' order
    return pairs[firsts[ranking[:number]]], counts[ranking[:number]]
