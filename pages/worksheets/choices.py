"""Worksheets remembers the sheet's options, the students, and the answer to check."""

from lm_core.teaching import MAX_CORPUS_CHARACTERS, MAX_SENTENCE_CHARACTERS, MEASURES
from pages.workspace.choices import (
    MAX_ANSWER,
    MAX_SEARCH,
    MAX_TYPED,
    Reach,
    one_of,
    text,
    typed,
    whole,
)

MAX_STUDENTS = 200
_CORPUS = "the cat sat on the mat\nthe dog sat on the log\nthe cat saw the dog"

SHEET = one_of("sheet", "questions", "key")
SHEET_ORDER = whole("sheet_order", 2, 1, 3)
SHEET_SMOOTHING = text("sheet_smoothing", MAX_SEARCH)
SHEET_EXERCISES = text("sheet_exercises", MAX_SEARCH, None)
STUDENTS = whole("students", 30, 1, MAX_STUDENTS)
STUDENT_NAMES = text("student_names", MAX_TYPED, reach=Reach.SAVED, what="the students' names")

EXERCISE = typed("exercise", MAX_CORPUS_CHARACTERS, "the exercise", _CORPUS)
EXERCISE_SENTENCES = typed(
    "exercise_sentences", MAX_SENTENCE_CHARACTERS, "the exercise", "the dog saw the cat"
)
MEASURE = one_of("measure", *MEASURES)
ANSWER = typed("answer", MAX_ANSWER, "the exercise")
