"""A choice is one thing that a visitor sets or types within a view.

Each page declares its own in a `choices.py`, and that puts them into links and saved work.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

from lm_core.base import MAX_NUMBER, SettingsError, check_choice, check_number
from pages.workspace.page_list import page_folders

MAX_TYPED, MAX_CUT, MAX_SEARCH, MAX_ANSWER = 100_000, 300, 200, 50


class Reach(Enum):
    """A choice's reach says whether it goes into the address bar, a copied link or saved work."""

    ADDRESS = "the address bar"
    QUOTES_CORPUS = "the address bar for a corpus of the library, and otherwise as TYPED"
    TYPED = "a copied link, on request"
    SAVED = "saved work only"


@dataclass(frozen=True, eq=False)
class Choice[Value]:
    key: str  # in saved work and, with dashes, in links; so it never changes
    default: Value
    check: Callable[[str, Any], None]
    reach: Reach = Reach.ADDRESS
    what: str = ""  # what to call it for someone whose link leaves it out
    # What it refers to, given a workspace. When that changes, it goes back to its default.
    resets_with: Callable[[Any], object] | None = None


def check_length(name: str, text: object, longest: int) -> None:
    if not isinstance(text, str) or len(text) > longest:
        raise SettingsError(f"{name} must be text of at most {longest:,} characters.")


def whole(key: str, default: int, low: int, high: int = MAX_NUMBER, **options: Any) -> Choice[int]:
    """Declare a whole number. Where the default is 0, the view decides."""
    return Choice(key, default, partial(check_number, low=low, high=high, whole=True), **options)


def one_of[Value](key: str, *values: Value, **options: Any) -> Choice[Value]:
    """Declare a choice among these values, of which the first is the default."""
    return Choice(key, values[0], partial(check_choice, choices=values), **options)


def switch(key: str) -> Choice[bool]:
    return one_of(key, False, True)


def text(key: str, longest: int, default: Any = "", **options: Any) -> Choice[Any]:
    """Declare a string. Where the default is None, the view decides."""
    return Choice(key, default, partial(check_length, longest=longest), **options)


def typed(key: str, longest: int, what: str, default: Any = "", **options: Any) -> Choice[Any]:
    """Declare text that a visitor types, which stays out of the address bar."""
    return text(key, longest, default, reach=Reach.TYPED, what=what, **options)


# Several pages share these.
PARAMETER = whole("parameter", 0, 0)  # which of a method's parameters the curves show, from 1
UNSMOOTHED = switch("unsmoothed")


@cache
def all_choices() -> dict[str, Choice[Any]]:
    """Return every page's choices by key."""
    found: dict[str, Choice[Any]] = {choice.key: choice for choice in (PARAMETER, UNSMOOTHED)}
    names = (f"{folder.__name__}.choices" for folder in page_folders())
    for module in map(importlib.import_module, filter(find_spec, names)):
        for choice in vars(module).values():
            if isinstance(choice, Choice) and found.setdefault(choice.key, choice) is not choice:
                raise ValueError(f"Two choices have the key {choice.key!r}.")
    return found
