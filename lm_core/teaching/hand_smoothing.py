"""The smoothing methods of `ngram/smoothing.py` that can be worked by hand, in exact fractions."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lm_core.teaching.hand_counts import HandCounts, Ngram
from lm_core.teaching.terms import ONE, ZERO, Term


class Inputs(NamedTuple):
    """What one order's formula is given: numbers in a key, and symbols on a sheet."""

    seen: Term  # c(h, w)
    total: Term  # c(h)
    followers: Term  # u(h)
    lower: Term  # P(w | h′), or 1/V below the unigram
    size: Term  # V
    parameter: Term


class Method(NamedTuple):
    title: str  # of its exercise
    name: str  # within a sentence
    formula: Callable[[Inputs], Term]
    parameter: str = ""
    interpolates: bool = False
    divides_by_total: bool = True
    counts_followers: bool = False


def _unsmoothed(x: Inputs) -> Term:
    return x.seen / x.total


def _add_one(x: Inputs) -> Term:
    return (x.seen + ONE) / (x.total + x.size)


def _add_k(x: Inputs) -> Term:
    return (x.seen + x.parameter) / (x.total + x.parameter * x.size)


def _interpolation(x: Inputs) -> Term:
    return x.parameter * (x.seen / x.total) + (ONE - x.parameter) * x.lower


def _witten_bell(x: Inputs) -> Term:
    return x.seen / (x.total + x.followers) + x.followers / (x.total + x.followers) * x.lower


def _absolute(x: Inputs) -> Term:
    kept = (x.seen - x.parameter).at_least_zero()
    return kept / x.total + x.parameter * (x.followers / x.total) * x.lower


UNSMOOTHED = Method("Use no smoothing", "maximum likelihood", _unsmoothed)
ADD_ONE = Method("Add-one smoothing", "add-one smoothing", _add_one, divides_by_total=False)
ADD_K = Method("Add k", "add-k smoothing", _add_k, "k", divides_by_total=False)
INTERPOLATION = Method("Interpolate", "interpolation", _interpolation, "λ", interpolates=True)
WITTEN_BELL = Method(
    "Witten-Bell", "Witten-Bell smoothing", _witten_bell, interpolates=True, counts_followers=True
)
ABSOLUTE = Method(
    "Discount", "absolute discounting", _absolute, "d", interpolates=True, counts_followers=True
)


@dataclass(frozen=True)
class HandModel:
    counts: HandCounts
    method: Method
    vocab_size: int
    parameters: tuple[Fraction, ...]  # for each order, unigram first

    def steps(self, ngram: Ngram) -> list[tuple[Ngram, Term]]:
        """The probability at each order that the method uses, shortest history first."""
        counts, method, steps = self.counts, self.method, []
        size = Term.number(self.vocab_size)
        lower = ONE / size if method.interpolates else ZERO
        for order in range(1 if method.interpolates else len(ngram), len(ngram) + 1):
            ending, history = ngram[-order:], ngram[-order:-1]
            term = lower
            if counts.totals[history] or not method.divides_by_total:
                tallies = counts.ngrams[ending], counts.totals[history], counts.followers[history]
                seen, total, followers = map(Term.number, tallies)
                parameter = Term.number(self.parameters[order - 1])
                term = method.formula(Inputs(seen, total, followers, lower, size, parameter))
            steps.append((ending, term))
            lower = Term.number(term.value)
        return steps

    def probability(self, ngram: Ngram) -> Fraction:
        return Fraction(self.steps(ngram)[-1][1].value)
