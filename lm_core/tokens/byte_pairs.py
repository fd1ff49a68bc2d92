"""A byte-pair encoding (BPE) tokenizer learns its subword tokens from the training text."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from lm_core.base.arrays import Ints, offsets_of, ranges
from lm_core.base.formatting import counted
from lm_core.base.threads import Progress, no_progress
from lm_core.text.corpus import Corpus
from lm_core.tokens.bpe.chain import GAP
from lm_core.tokens.bpe.fitting import DEFAULT_MERGES, check_merges, merges_of
from lm_core.tokens.bpe.merges import Merges
from lm_core.tokens.bpe.pieces import cut_into_pieces
from lm_core.tokens.bpe.spelling import characters_opened, decoded
from lm_core.tokens.tokenizer import Cut, Tokenizer

_NO_MERGES = Merges()


class Subwords(Tokenizer):
    """Subword tokens are runs of UTF-8 bytes, which may begin or end inside a character."""

    unit = "token"
    keeps_spaces = True
    is_closed = True
    phrase_length = 10
    sentence_lengths = 8, 24

    def locate(self, tokens: pa.Array, text: str, start: int = 0) -> tuple[Ints, Ints]:
        """Return each token's span. Part of a character spans all of it, so spans can overlap."""
        lengths, begins_inside = characters_opened(tokens)
        offsets = start + offsets_of(lengths)
        return offsets[:-1] - begins_inside, offsets[1:]

    def as_text(self, tokens: pa.Array, offsets: Ints) -> pa.Array:
        return decoded(tokens, offsets)


@dataclass(frozen=True)
class BytePairs(Subwords):
    """This tokenizer does byte-pair encoding. Until it is fitted, its tokens are UTF-8 bytes."""

    merges: int = DEFAULT_MERGES  # how many to learn; once it is fitted, how many it has
    learnt: Merges = _NO_MERGES

    name = "bpe"
    title = "Subwords (BPE)"
    has_merges = True

    def __post_init__(self) -> None:
        check_merges(self.merges)

    @classmethod
    def chosen(cls, lowercase: bool, merges: int) -> BytePairs:
        return cls(lowercase, merges)

    def fit(self, corpus: Corpus, progress: Progress = no_progress) -> BytePairs:
        """Return a tokenizer with merges learnt from the corpus, or itself if it has them."""
        if len(self.learnt) == self.merges:
            return self
        learnt = merges_of(corpus, self.lowercase, self.merges, progress)
        return replace(self, merges=len(learnt), learnt=learnt)

    def first(self, merges: int) -> BytePairs:
        """Return the tokenizer that fewer merges give, since those are the first of these."""
        learnt = self.learnt.first(merges)
        return replace(self, merges=len(learnt), learnt=learnt)

    def notes(self, asked: Tokenizer) -> list[str]:
        if not isinstance(asked, BytePairs) or self.merges == asked.merges:
            return []
        return [
            f"Learning stopped early, after {self.merges:,} of {counted(asked.merges, 'merge')}: "
            "no other pair of tokens occurs twice in the training text."
        ]

    def describe(self) -> str:
        return f"{self.merges:,}-merge BPE"

    @property
    def all_tokens(self) -> pa.LargeStringArray:
        return self.learnt.spellings

    def split(self, texts: pa.LargeStringArray) -> Cut:
        # Only the distinct pieces need the merges.
        pieces = cut_into_pieces(texts)
        tokens = self.learnt.apply(pieces.distinct).tokens_after(len(self.learnt))
        gaps = np.flatnonzero(tokens == GAP)
        is_used = np.bincount(tokens[tokens != GAP]) > 0
        code_of = (np.cumsum(is_used) - 1).astype(np.uint16)
        # Each occurrence of a piece then stands for the tokens between that piece's two gaps.
        lengths = (np.diff(gaps) - 1).take(pieces.codes)
        codes = code_of.take(tokens, mode="clip").take(ranges(gaps.take(pieces.codes) + 1, lengths))
        distinct = self.all_tokens.take(np.flatnonzero(is_used))
        return Cut(distinct, codes, offsets_of(lengths)[pieces.offsets])
