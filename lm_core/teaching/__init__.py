"""This package holds lessons' figures, worksheets, answer diagnosis and the guessing game."""

from lm_core.teaching.diagnosis.search import (
    MAX_CORPUS_CHARACTERS,
    MAX_SENTENCE_CHARACTERS,
    MEASURES,
    diagnose,
)
from lm_core.teaching.game import Game, Round, deal, guess, replayed, shannon_bits
from lm_core.teaching.merge_steps import MergeHistory, exercise_corpus, merge_history
from lm_core.teaching.token_tables import subword_table, token_table
from lm_core.teaching.worksheets.class_sets import class_list, class_set, class_zip
from lm_core.teaching.worksheets.rendering import answers_html, questions_html
from lm_core.teaching.worksheets.sheet_plan import (
    SHEET_EXERCISES,
    SHEET_ORDERS,
    SHEET_SMOOTHINGS,
    USUAL_PLAN,
    SheetPlan,
)
from lm_core.teaching.worksheets.worksheet import make_worksheet

__all__ = [
    "MAX_CORPUS_CHARACTERS",
    "MAX_SENTENCE_CHARACTERS",
    "MEASURES",
    "SHEET_EXERCISES",
    "SHEET_ORDERS",
    "SHEET_SMOOTHINGS",
    "USUAL_PLAN",
    "Game",
    "MergeHistory",
    "Round",
    "SheetPlan",
    "answers_html",
    "class_list",
    "class_set",
    "class_zip",
    "deal",
    "diagnose",
    "exercise_corpus",
    "guess",
    "make_worksheet",
    "merge_history",
    "questions_html",
    "replayed",
    "shannon_bits",
    "subword_table",
    "token_table",
]
