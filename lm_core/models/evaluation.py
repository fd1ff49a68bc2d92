"""Every evaluation measure follows from the surprisal, -log2 P, of each scored token."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lm_core.base.arrays import Flags, Floats, Ints
from lm_core.tokens.markers import FIRST_TOKEN, START
from lm_core.tokens.stream import Stream

CODE_POINTS = 1_114_112


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    surprise: Floats
    known: Flags
    text_starts: Ints
    stream: Stream
    context: int | None  # how many earlier tokens the model sees; None for all
    text_bytes: Ints  # each text's length in UTF-8
    unknown_types: int  # V minus the known tokens

    @property
    def tokens(self) -> int:
        return len(self.surprise)

    @property
    def texts(self) -> int:
        return len(self.text_starts) - 1

    @cached_property
    def log2_likelihood(self) -> float:
        return 0.0 - float(self.surprise.sum())

    @property
    def log_likelihood(self) -> float:
        """Return the natural logarithm of the probability of all the texts."""
        return self.log2_likelihood * math.log(2)

    @property
    def entropy(self) -> float:
        """Return the cross-entropy in bits per token, pooled over all texts."""
        return abs(self.log2_likelihood) / self.tokens

    @property
    def entropy_nats(self) -> float:
        return self.entropy * math.log(2)

    @property
    def entropy_per_text(self) -> float:
        """Return the cross-entropy in bits per text."""
        return abs(self.log2_likelihood) / self.texts

    @property
    def entropy_per_text_nats(self) -> float:
        return self.entropy_per_text * math.log(2)

    @property
    def perplexity(self) -> float:
        return float(perplexity_of(self.entropy))

    @property
    def perplexity_known(self) -> float | None:
        """Return the perplexity of the known tokens alone, or None if there are none."""
        known = self.surprise[self.known]
        return float(perplexity_of(known.mean())) if len(known) else None

    @cached_property
    def bits_per_byte(self) -> float | None:
        """Return bits per byte, which compare across tokenizers, or None for lossy tokens."""
        bits = self.spelling_bits()
        return None if bits is None else float(bits.sum() / self.text_bytes.sum())

    def spelling_bits(self) -> Floats | None:
        """Return the bits to spell each text exactly, markers aside, or None for lossy tokens."""
        if not self.stream.tokenizer.spells_exactly:
            return None
        ids = self.stream.ids[:-1]
        scored = ids if len(ids) == self.tokens else ids[ids != START]
        bits = np.where(scored < FIRST_TOKEN, 0, self.surprise)
        # An unknown character is first any unknown token, and then one of all that Unicode has.
        bits[~self.known] += math.log2(CODE_POINTS / max(self.unknown_types, 1))
        by_text: Floats = np.add.reduceat(bits, self.text_starts[:-1])
        return by_text

    @property
    def unknown_tokens(self) -> int:
        return self.tokens - int(np.count_nonzero(self.known))

    @property
    def coverage(self) -> float:
        return (self.tokens - self.unknown_tokens) / self.tokens

    @property
    def impossible_tokens(self) -> int:
        """Count the tokens that have probability 0."""
        return int(np.count_nonzero(np.isinf(self.surprise)))

    @property
    def impossible_ngram(self) -> tuple[str, ...] | None:
        """Return the first n-gram of probability 0, which makes the perplexity infinite."""
        ids = self.impossible_ids()
        return None if ids is None else tuple(self.stream.spell(ids))

    def impossible_ids(self, text: int | None = None) -> Ints | None:
        """Return the stream's ids for the first n-gram of probability 0, in one text or all."""
        first, last = (0, self.tokens) if text is None else self.text_starts[text : text + 2]
        token = first + int(np.argmax(self.surprise[first:last]))
        if math.isfinite(self.surprise[token]):
            return None
        text = int(np.searchsorted(self.text_starts, token, "right")) - 1
        start, end = self.stream.starts[text : text + 2]
        after = end - (self.text_starts[text + 1] - token) + 1
        if self.context is not None:
            start = max(start, after - 1 - self.context)
        return self.stream.ids[start:after]

    def by_text(self) -> pd.DataFrame:
        """Return a row per text: tokens, unknown, bits, entropy and perplexity."""
        tokens = np.diff(self.text_starts)
        bits = np.add.reduceat(self.surprise, self.text_starts[:-1])
        unknown = np.add.reduceat(~self.known, self.text_starts[:-1], dtype=np.int64)
        columns = {"tokens": tokens, "unknown": unknown, "bits": bits, "entropy": bits / tokens}
        return pd.DataFrame(columns | {"perplexity": perplexity_of(bits / tokens)})

    @property
    def nbytes(self) -> int:
        return sum(
            part.nbytes for part in (self.surprise, self.known, self.stream, self.text_bytes)
        )

    def __repr__(self) -> str:
        return (
            f"Evaluation(entropy={self.entropy:.6f}, perplexity={self.perplexity:.4f}, "
            f"coverage={self.coverage:.6f}, tokens={self.tokens})"
        )


def surprisal(probabilities: Floats) -> Floats:
    """Return the surprisal -log2 P in bits, which is infinite for a probability of 0."""
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(probabilities)


def perplexity_of(entropy: Floats | float) -> Floats:
    """Return the perplexity 2 ^ entropy: 1 over the geometric mean of the probabilities."""
    with np.errstate(over="ignore"):
        return np.exp2(np.asarray(entropy, np.float64))
