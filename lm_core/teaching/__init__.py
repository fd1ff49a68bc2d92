"""Lessons' figures, worksheets, the diagnosis of differing answers, and the guessing game."""

from lm_core.teaching.class_sets import class_list, class_set, class_zip
from lm_core.teaching.diagnosis import (
    MAX_CORPUS_CHARACTERS,
    MAX_SENTENCE_CHARACTERS,
    MEASURES,
    diagnose,
)
from lm_core.teaching.game import Game, Round, deal, guess, replayed, shannon_bits
from lm_core.teaching.printable import answers_html, questions_html
from lm_core.teaching.sheet_plan import (
    SHEET_EXERCISES,
    SHEET_ORDERS,
    SHEET_SMOOTHINGS,
    USUAL_PLAN,
    SheetPlan,
)
from lm_core.teaching.worksheet import make_worksheet

__all__ = [
    "MAX_CORPUS_CHARACTERS",
    "MAX_SENTENCE_CHARACTERS",
    "MEASURES",
    "SHEET_EXERCISES",
    "SHEET_ORDERS",
    "SHEET_SMOOTHINGS",
    "USUAL_PLAN",
    "Game",
    "Round",
    "SheetPlan",
    "answers_html",
    "class_list",
    "class_set",
    "class_zip",
    "deal",
    "diagnose",
    "guess",
    "make_worksheet",
    "questions_html",
    "replayed",
    "shannon_bits",
]
