"""Every smoothing method implements this interface. The methods are in `smoothing.py`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import MISSING, Field, astuple, dataclass
from inspect import get_annotations
from typing import ClassVar

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import SettingsError, check_choice
from lm_core.models.ngram.counting.tables import History
from lm_core.models.ngram.parameters import Parameter
from lm_core.models.ngram.searches import golden_section

METHODS: dict[str, type[Smoothing]] = {}


@dataclass(frozen=True)
class Smoothing(ABC):
    """A smoothing method's fields are its parameters. A subclass with a `name` is registered."""

    name: ClassVar[str]  # in links and saved work
    title: ClassVar[str]
    source: ClassVar[str]
    declared: ClassVar[tuple[Parameter, ...]] = ()  # one for each field
    interpolates: ClassVar[bool] = True  # otherwise only the longest history takes a step
    uses_continuation_counts: ClassVar[bool] = False
    search = staticmethod(golden_section)

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            _check_sum(cls)
            METHODS[cls.name] = cls

    def __post_init__(self) -> None:
        for parameter, value in zip(self.declared, astuple(self), strict=True):
            parameter.check(value)

    @abstractmethod
    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        """Return the probability that the n-gram's own count earns: at most c(h,w) / c(h)."""

    @abstractmethod
    def leftover(self, history: History, vocab_size: int) -> Floats | float:
        """Return the back-off weight: 1 minus the own terms of all the history's followers."""

    def floor(self, vocab_size: int) -> float:
        """Return the probability that the recursion's first step starts from."""
        return 1 / vocab_size

    def worked(self, count: int, history: History, vocab_size: int) -> tuple[str, str]:
        """Return one n-gram's own term and leftover in LaTeX, ideally with its counts put in."""
        own = self.own(np.array(count), history, vocab_size)
        return f"{own:.6f}", f"{self.leftover(history, vocab_size):.6f}"

    def formula(
        self, count: int, history: History, vocab_size: int, lower: str, sharing: int
    ) -> str:
        """Write one step in LaTeX. `lower` is "" for 0; `sharing` unknown tokens share `count`."""
        own, leftover = self.worked(count, history, vocab_size)
        if sharing > 1 and count:
            own += rf" \times \frac{{1}}{{{sharing}}}"
        return rf"{own} + {leftover} \times {lower}" if lower else own

    def describe(self) -> str:
        pairs = zip(self.declared, self.arguments, strict=True)
        return ", ".join([self.title, *(f"{each.symbol} = {value:.4g}" for each, value in pairs)])

    @property
    def arguments(self) -> tuple[float, ...]:
        """Return the numbers that the method was made from."""
        return tuple(np.ravel(astuple(self)).tolist())

    # A method with a parameter for each order overrides the rest.

    def parameters(self, order: int) -> tuple[Parameter, ...]:
        return self.declared

    def values(self, order: int) -> tuple[float, ...]:
        """Return a value for each of `parameters(order)`."""
        return self.arguments

    @classmethod
    def with_values(cls, values: Sequence[float]) -> Smoothing:
        """Return the method with these parameter values, or with its defaults if given none."""
        if len(values) > len(cls.declared):
            raise SettingsError(f"{cls.title} takes fewer parameters. Leave some out.")
        return cls(*values)

    def at_order(self, order: int) -> Smoothing:
        """Return the same method for another order."""
        return self

    def per_order(self, order: int) -> Smoothing:
        """Return the method with a value for each order, so that `at_order` adds untuned ones."""
        return self

    def check_order(self, order: int) -> None:  # noqa: B027 (most methods suit every order)
        """Raise if the values do not suit this order."""


def _check_sum(method: type[Smoothing]) -> None:
    """Raise unless the method's probabilities after an example history sum to 1.

    A method that hands out more would win every comparison.
    """
    example = object.__new__(method)  # its `@dataclass` has yet to write an `__init__`
    for name, parameter in zip(get_annotations(method), method.declared, strict=False):
        if isinstance(getattr(method, name, MISSING), Field | type(MISSING)):
            object.__setattr__(example, name, parameter.grid[len(parameter.grid) // 2])
    counts = np.array([5, 3, 2, 1, 1, 0, 0])
    total, distinct, once, twice = (np.full(len(counts), n) for n in (12, 5, 2, 1))
    history = History(2, total, distinct, once, twice, counts_of_counts=(40, 12, 6, 3))
    own, leftover = example.own(counts, history, 7), example.leftover(history, 7)
    if not math.isclose(found := float(np.sum(own) + np.mean(leftover)), 1):
        raise SettingsError(
            f"The probabilities of the smoothing “{method.name}” sum to {found:.3g}, not 1. "
            "Make `leftover` what the `own` terms of a history's followers leave."
        )


def smoothing_named(name: str, parameters: Sequence[float] = ()) -> Smoothing:
    check_choice("The smoothing", name, METHODS)
    return METHODS[name].with_values(parameters)
