"""A vocabulary says which tokens a model knows, and how many it assumes to exist (V)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Floats, Ints
from lm_core.base.errors import VocabularySizeError
from lm_core.text.corpus import Corpus
from lm_core.tokens.lexicon import Lexicon
from lm_core.tokens.markers import FIRST_TOKEN, MARKERS, START, UNKNOWN
from lm_core.tokens.stream import Stream, tokenize

VocabSize = int | str | None


@dataclass(frozen=True)
class Encoded:
    """An encoded corpus holds its own token stream, and the ids that a vocabulary gives it."""

    stream: Stream
    ids: Ints
    scored: Flags
    text_starts: Ints  # among the scored tokens
    corpus: Corpus

    def longest_order(self, order: int) -> Ints:
        """Return the length, up to `order`, of the longest n-gram that ends at each token."""
        starts = self.stream.starts
        before: Ints = np.arange(len(self.ids)) - starts[:-1].repeat(np.diff(starts))
        return np.minimum(before + 1, order)


@dataclass(frozen=True, eq=False)
class Vocabulary(Lexicon):
    """A model has a probability for each id below `width`. UNKNOWN's is for all other tokens."""

    training: Stream
    markers: str
    width: int
    known_ids: Ints  # the tokens above the cut-off, and the markers that are scored
    size: int  # V

    @classmethod
    def of(cls, training: Stream, cutoff: int = 0, markers: str = "end") -> Vocabulary:
        """Return the vocabulary of the tokens counted above the cut-off, with the automatic V.

        A closed tokenizer's other tokens are known too, and get the ids after those of the stream.
        """
        tokenizer, spellings, width = (
            training.tokenizer,
            training.spellings,
            training.ids_above(cutoff),
        )
        if tokenizer.is_closed:
            is_seen = pc.is_in(tokenizer.all_tokens, spellings[FIRST_TOKEN:])
            spellings = pa.concat_arrays(
                [spellings, tokenizer.all_tokens.filter(pc.invert(is_seen))]
            )
            width = len(spellings)
        known_ids = np.concatenate((np.array(MARKERS[markers], int), np.arange(FIRST_TOKEN, width)))
        size = len(known_ids) if tokenizer.is_closed else _automatic_size(training, markers)
        return cls(tokenizer, spellings, training, markers, width, known_ids, size)

    def sized(self, vocab_size: VocabSize) -> Vocabulary:
        """Return the same tokens with another V. A closed tokenizer's V cannot change."""
        if self.tokenizer.is_closed:
            return self
        rules: dict[VocabSize, int] = {
            "auto": _automatic_size(self, self.markers),
            None: self.known_tokens + 1,
            "closed": self.known_tokens,
        }
        return replace(self, size=vocab_size if isinstance(vocab_size, int) else rules[vocab_size])

    def check_size(self, pooled: bool) -> None:
        """Raise unless V holds the known tokens, and one more if any token was `pooled`."""
        size, known = self.size, self.known_tokens
        if size < max(known, 1):
            raise VocabularySizeError(
                f"The vocabulary size V = {size:,} is too small for the {known:,} known tokens. "
                f"Raise V to {known + 1:,} or more, or choose the automatic size."
            )
        if size == known and pooled:
            raise VocabularySizeError(
                f"V = {known:,} leaves no room for the pooled rare tokens. "
                f"Raise V to {known + 1:,} or more, or drop rare tokens instead of pooling them."
            )

    @property
    def known_tokens(self) -> int:
        """Count the known tokens, with the markers that are scored."""
        return len(self.known_ids)

    @property
    def unknown_tokens(self) -> int:
        """Count the tokens that V leaves room for, beyond the known ones."""
        return self.size - self.known_tokens

    @property
    def seen_width(self) -> int:
        """Return the bound below which lie the ids of the known tokens seen in training."""
        return min(self.width, len(self.training.spellings))

    def known_or_unknown(self, ids: Ints) -> Ints:
        """Return the ids, with UNKNOWN in place of the tokens that the cut-off removed."""
        return np.where(ids < self.width, ids, UNKNOWN)

    def ids_of(self, tokens: Sequence[str]) -> Ints:
        return self.known_or_unknown(self.find(tokens))

    def opening(self, tokens: Sequence[str]) -> Ints:
        """Return the ids of a text that opens with these tokens, START first."""
        return np.concatenate(([START], self.ids_of(tokens)))

    def is_scored(self, ids: Ints) -> Flags:
        return np.ones(len(ids), bool) if START in MARKERS[self.markers] else ids != START

    def per_token(self, ids: Ints, probabilities: Floats) -> Floats:
        """Share the probability of UNKNOWN equally among the unknown tokens, in place."""
        if self.unknown_tokens > 1:
            probabilities[np.flatnonzero(ids == UNKNOWN)] /= self.unknown_tokens
        return probabilities

    def encode(self, corpus: Corpus, stream: Stream | None = None) -> Encoded:
        """Return the corpus in these ids. Give its `stream` to save cutting it again."""
        stream = stream or tokenize(corpus.texts, self.tokenizer, self.markers != "none")
        if stream is self.training:
            ids = self.known_or_unknown(stream.ids[:-1])
        else:
            ids = self.known_or_unknown(self.translate(stream)).take(stream.ids[:-1])
        text_starts = stream.starts
        if START not in MARKERS[self.markers]:
            text_starts = text_starts - np.arange(len(text_starts))
        return Encoded(stream, ids, self.is_scored(ids), text_starts, corpus)

    @property
    def nbytes(self) -> int:
        return int(self.training.nbytes + self.known_ids.nbytes)


def _automatic_size(training: Lexicon, markers: str) -> int:
    """Return one more than the number of known tokens with no cut-off."""
    return len(training.spellings) - FIRST_TOKEN + len(MARKERS[markers]) + 1
