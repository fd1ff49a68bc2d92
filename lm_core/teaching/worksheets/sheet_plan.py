"""This module lists a teacher's choices for a worksheet. The ids are in links, so never change."""

from dataclasses import dataclass
from typing import NamedTuple

from lm_core.base.errors import SettingsError, check_choice
from lm_core.teaching.worksheets import exact_smoothing
from lm_core.teaching.worksheets.exact_smoothing import Method


class SmoothingChoice(NamedTuple):
    label: str
    methods: tuple[Method, ...]  # each gets an exercise; the cut-off and the sentence use the first


SHEET_ORDERS = (1, 2, 3)
SHEET_SMOOTHINGS = {
    "both": SmoothingChoice(
        "Add-one and interpolation", (exact_smoothing.ADD_ONE, exact_smoothing.INTERPOLATION)
    ),
    "none": SmoothingChoice("None", (exact_smoothing.UNSMOOTHED,)),
    "add-one": SmoothingChoice("Add-one", (exact_smoothing.ADD_ONE,)),
    "add-k": SmoothingChoice("Add-k", (exact_smoothing.ADD_K,)),
    "interpolation": SmoothingChoice("Interpolation", (exact_smoothing.INTERPOLATION,)),
    "witten-bell": SmoothingChoice("Witten-Bell", (exact_smoothing.WITTEN_BELL,)),
    "absolute": SmoothingChoice("Absolute discounting", (exact_smoothing.ABSOLUTE,)),
}
SHEET_EXERCISES = {
    "counts": "Counts",
    "probabilities": "Probabilities",
    "cutoff": "Cut-off",
    "perplexity": "Perplexity",
    "merges": "BPE merges",
}


@dataclass(frozen=True)
class SheetPlan:
    order: int = 2
    smoothing: str = "both"
    exercises: tuple[str, ...] = ("counts", "probabilities", "perplexity")

    def __post_init__(self) -> None:
        check_choice("A worksheet's order", self.order, SHEET_ORDERS)
        check_choice("A worksheet's smoothing", self.smoothing, SHEET_SMOOTHINGS)
        if not self.exercises:
            raise SettingsError("A worksheet needs an exercise. Choose another one first.")
        for exercise in self.exercises:
            check_choice("An exercise", exercise, SHEET_EXERCISES)

    @property
    def methods(self) -> tuple[Method, ...]:
        return SHEET_SMOOTHINGS[self.smoothing].methods

    @property
    def has_ngrams(self) -> bool:
        return bool(set(self.exercises) - {"merges"})

    @property
    def has_smoothing(self) -> bool:
        return bool(set(self.exercises) - {"counts", "merges"})


USUAL_PLAN = SheetPlan()
