"""This module tries other conventions and common mistakes in averaging and taking logarithms."""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Floats
from lm_core.teaching.diagnosis.differences import Difference, Differences

QUANTITY_NAMES = {
    "perplexity": "the perplexity",
    "probability": "the probability",
    "entropy": "the entropy",
    "geometric mean": "the probability per token (the geometric mean, or 1 over the perplexity)",
    "log probability": "the logarithm of the probability",
    "negative entropy": "the mean of log P without its minus sign",
}
MEAN_MESSAGES = {
    "per token": "",
    "per sentence": "You measured per sentence: you did not divide by the number of tokens.",
    "total": "You added up all the sentences and did not divide at all.",
    "end uncounted": "You scored `</s>` but left it out of the number of tokens you divided by.",
    "start counted": "You included `<s>`, which is not scored, in the number you divided by.",
    "weighted sum": "You used −Σ P log P over the sentence’s tokens, not the mean of −log P.",
    "weighted mean": "You averaged −P log P over the sentence’s tokens, not −log P.",
}
# What each choice multiplies a number of bits by.
LOG_BASES = {
    "": 1.0,
    "You took natural logarithms (nats), not logarithms to base 2 (bits).": math.log(2),
    "You took logarithms to base 10, not to base 2 (bits).": math.log10(2),
}
MISMATCHED_BASES = {
    "": 1.0,
    "You took natural logarithms, but then raised 2 to the result.": math.log(2),
    "You took logarithms to base 10, but then raised 2 to the result.": math.log10(2),
    "You took logarithms to base 2, but then raised e to the result.": math.log2(math.e),
    "You took logarithms to base 2, but then raised 10 to the result.": math.log2(10),
    "You took logarithms to base 10, but then raised e to the result.": 1 / math.log(10),
    "You took natural logarithms, but then raised 10 to the result.": math.log(10),
}
BASES = {"perplexity": MISMATCHED_BASES} | dict.fromkeys(
    ("entropy", "log probability", "negative entropy"), LOG_BASES
)
AVERAGED = Difference(
    "pooling",
    "averaged",
    "You averaged the sentences’ own results, where we pool all of their tokens.",
)


class Sums(NamedTuple):
    """These sums are all that the arithmetic needs to know of one or more sentences."""

    bits: float
    weighted_bits: float  # −Σ P log2 P
    tokens: int
    sentences: int

    @classmethod
    def of(cls, surprisal: Floats, sentences: int) -> Sums:
        possible = surprisal[np.isfinite(surprisal)]  # 0 log 0 is 0
        weighted = float(np.exp2(-possible) @ possible)
        return cls(float(surprisal.sum()), weighted, len(surprisal), sentences)

    def mean(self, choice: str) -> float:
        divisors = {
            "per sentence": self.sentences,
            "total": 1,
            "end uncounted": self.tokens - self.sentences,
            "start counted": self.tokens + self.sentences,
            "weighted sum": 1,
        }
        bits = self.weighted_bits if choice.startswith("weighted") else self.bits
        return bits / divisors.get(choice, self.tokens)


def arithmetic_variants(
    sentences: list[Floats], markers: str, measure: str, max_differences: int
) -> Iterator[tuple[Differences, float]]:
    """Yield each value that up to `max_differences` differences make of the surprisals.

    NaN stands for a value beyond the range of a float.
    """
    poolings: dict[Differences, list[Sums]] = {
        (): [Sums.of(np.concatenate(sentences), len(sentences))]
    }
    if len(sentences) > 1:
        poolings[AVERAGED,] = [Sums.of(surprisal, 1) for surprisal in sentences]
    for pooling, parts in poolings.items():
        applies = {
            "total": parts[0].sentences > 1,
            "end uncounted": markers != "none" and all(p.tokens > p.sentences for p in parts),
            "start counted": markers != "both",
        }
        for mean in (choice for choice in MEAN_MESSAGES if applies.get(choice, True)):
            means = [part.mean(mean) for part in parts]
            division = (
                (Difference("mean", mean, MEAN_MESSAGES[mean]),) if MEAN_MESSAGES[mean] else ()
            )
            for quantity in QUANTITY_NAMES:
                is_total = quantity.endswith("probability")
                if is_total and division:
                    continue
                bits = [part.bits for part in parts] if is_total else means
                differences = (*_other_quantity(quantity, measure), *pooling, *division)
                if len(differences) > max_differences:
                    continue
                for message, scale in BASES.get(quantity, {"": 1.0}).items():
                    base = (Difference("base", message, message),) if message else ()
                    if len(differences + base) <= max_differences:
                        yield differences + base, fmean([_value(quantity, b * scale) for b in bits])


def _other_quantity(quantity: str, measure: str) -> Differences:
    message = f"You gave {QUANTITY_NAMES[quantity]}, not the {measure}."
    return () if quantity == measure else (Difference("quantity", quantity, message),)


def _value(quantity: str, bits: float) -> float:
    if quantity == "entropy":
        return bits
    if quantity in ("log probability", "negative entropy"):
        return -bits
    if 1000 < abs(bits) < math.inf:  # it would pass for 0 or infinity
        return math.nan
    return math.exp2(bits if quantity == "perplexity" else -bits)
