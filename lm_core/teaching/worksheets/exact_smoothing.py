"""This module works the simpler methods of `ngram/smoothing.py` in exact fractions."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lm_core.teaching.worksheets.expressions import ONE, ZERO, Expression
from lm_core.teaching.worksheets.ngram_counts import Ngram, NgramCounts


class FormulaInputs(NamedTuple):
    """One order's formula takes these inputs: numbers in a key, and symbols on a sheet."""

    seen: Expression  # c(h, w)
    total: Expression  # c(h)
    followers: Expression  # u(h)
    lower: Expression  # P(w | h′), or 1/V below the unigram
    size: Expression  # V
    parameter: Expression


class Method(NamedTuple):
    title: str  # of its exercise
    name: str  # within a sentence
    formula: Callable[[FormulaInputs], Expression]
    parameter: str = ""
    interpolates: bool = False
    divides_by_total: bool = True
    counts_followers: bool = False


def _unsmoothed(x: FormulaInputs) -> Expression:
    return x.seen / x.total


def _add_one(x: FormulaInputs) -> Expression:
    return (x.seen + ONE) / (x.total + x.size)


def _add_k(x: FormulaInputs) -> Expression:
    return (x.seen + x.parameter) / (x.total + x.parameter * x.size)


def _interpolation(x: FormulaInputs) -> Expression:
    return x.parameter * (x.seen / x.total) + (ONE - x.parameter) * x.lower


def _witten_bell(x: FormulaInputs) -> Expression:
    return x.seen / (x.total + x.followers) + x.followers / (x.total + x.followers) * x.lower


def _absolute(x: FormulaInputs) -> Expression:
    kept = (x.seen - x.parameter).at_least_zero()
    return kept / x.total + x.parameter * (x.followers / x.total) * x.lower


UNSMOOTHED = Method("Maximum likelihood", "maximum likelihood", _unsmoothed)
ADD_ONE = Method("Add-one smoothing", "add-one smoothing", _add_one, divides_by_total=False)
ADD_K = Method("Add-k smoothing", "add-k smoothing", _add_k, "k", divides_by_total=False)
INTERPOLATION = Method("Interpolation", "interpolation", _interpolation, "λ", interpolates=True)
WITTEN_BELL = Method(
    "Witten-Bell", "Witten-Bell smoothing", _witten_bell, interpolates=True, counts_followers=True
)
ABSOLUTE = Method(
    "Absolute discounting",
    "absolute discounting",
    _absolute,
    "d",
    interpolates=True,
    counts_followers=True,
)


@dataclass(frozen=True)
class ExactModel:
    counts: NgramCounts
    method: Method
    vocab_size: int
    parameters: tuple[Fraction, ...]  # for each order, unigram first

    def steps(self, ngram: Ngram) -> list[tuple[Ngram, Expression]]:
        """Return the probability at each order that the method uses, shortest history first."""
        counts, method, steps = self.counts, self.method, []
        size = Expression.number(self.vocab_size)
        lower = ONE / size if method.interpolates else ZERO
        for order in range(1 if method.interpolates else len(ngram), len(ngram) + 1):
            ending, history = ngram[-order:], ngram[-order:-1]
            expression = lower
            if counts.totals[history] or not method.divides_by_total:
                tallies = counts.ngrams[ending], counts.totals[history], counts.followers[history]
                seen, total, followers = map(Expression.number, tallies)
                parameter = Expression.number(self.parameters[order - 1])
                expression = method.formula(
                    FormulaInputs(seen, total, followers, lower, size, parameter)
                )
            steps.append((ending, expression))
            lower = Expression.number(expression.value)
        return steps

    def probability(self, ngram: Ngram) -> Fraction:
        return Fraction(self.steps(ngram)[-1][1].value)
