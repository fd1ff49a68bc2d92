"""Users can cause two kinds of error. Each message gives the cause and the remedy."""

import re
from collections.abc import Collection
from numbers import Integral, Real

MAX_NUMBER = 10**15  # whole numbers up to here are exact in a float, and so in a browser


class CorpusError(ValueError):
    """A file or text cannot be used as a corpus."""


class SettingsError(ValueError):
    """A setting is impossible, or impossible for this corpus."""


class VocabularySizeError(SettingsError):
    """The vocabulary size V is too small for this corpus."""


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        listed = ", ".join(map(repr, choices))
        raise SettingsError(f"{name} cannot be {value!r}. Choose one of {listed}.")


def check_text(text: object) -> None:
    if not isinstance(text, str) or re.search("[\ud800-\udfff]", text):
        raise CorpusError(f"Give the sentence or prompt as one valid string, not {text!a:.40}.")


def check_number(name: str, value: object, low: float, high: float, whole: bool = False) -> None:
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):  # type: ignore[operator]
        kind = "a whole number" if whole else "a number"
        raise SettingsError(f"{name} cannot be {value!r}. Give {kind} from {low:,} to {high:,}.")
