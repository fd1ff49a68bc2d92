"""What a visitor chooses or types within single views. Each field says how far it may travel."""

from dataclasses import dataclass, field, fields, replace
from enum import Enum
from typing import Any

from lm_core.base import MAX_NUMBER, SettingsError, check_choice, check_number
from lm_core.models.ngram import MAX_ORDER
from lm_core.teaching import MAX_CORPUS_CHARACTERS, MAX_SENTENCE_CHARACTERS, MEASURES
from lm_core.tokens import MAX_MERGES

MAX_TYPED, MAX_PASTED, MAX_SEARCH, MAX_ANSWER, LONGEST_RUN = 100_000, 5_000_000, 200, 50, 40
MAX_GRID, MAX_OPENING, MAX_TAUGHT, MAX_CONTEXT = 600, 300, 3000, 4
MAX_HIDDEN, MAX_STOP_LIST, MAX_SPAN, MAX_STUDENTS = 10_000, 20_000, 10, 200
EXERCISE = "the cat sat on the mat\nthe dog sat on the log\nthe cat saw the dog"
MAX_CUT, CUT_TEXT = 300, "The keeper counted 1,234 strawberries."
QUESTION = "Who wrote the novel The Tin Orchard of Vellmoor?"  # there is no such book
MERGE_EXERCISE = "keep keep keep keeper keeper deep deep deeper deepest steep sleep sleeper"


class Reach(Enum):
    ADDRESS = "the address bar"
    QUOTES_CORPUS = "the address bar for a corpus of the library, and otherwise as TYPED"
    TYPED = "a copied link, on request"
    SAVED = "saved work only"


def check_length(name: str, text: object, longest: int) -> None:
    if not isinstance(text, str) or len(text) > longest:
        raise SettingsError(f"{name} must be text of at most {longest:,} characters.")


def _whole(default: int, low: int, high: int = MAX_NUMBER, reach: Reach = Reach.ADDRESS) -> Any:
    def check(name: str, value: object) -> None:
        check_number(name, value, low, high, whole=True)

    return field(default=default, metadata={"reach": reach, "check": check})


def _one_of(*options: object, reach: Reach = Reach.ADDRESS) -> Any:
    def check(name: str, value: object) -> None:
        check_choice(name, value, options)

    return field(default=options[0], metadata={"reach": reach, "check": check})


def _text(longest: int, reach: Reach, what: str = "", default: str | None = "") -> Any:
    """`what` names it to someone whose link leaves it out. With None, the view decides."""

    def check(name: str, value: object) -> None:
        if value != default:
            check_length(name, value, longest)

    return field(default=default, metadata={"reach": reach, "check": check, "what": what})


@dataclass(frozen=True)
class ViewChoices:
    """A field's name is its id in links and saved work. Where it is 0, the view decides."""

    opening: str | None = _text(MAX_OPENING, Reach.TYPED, "the text on Start", None)
    written: str = _text(MAX_TYPED, Reach.TYPED, "the text on Start")  # positions in the corpus
    taught: str = _text(MAX_TAUGHT, Reach.TYPED, "what you taught it")
    context: int = _whole(2, 0, MAX_CONTEXT)
    lines_of: int = _whole(0, 0, reach=Reach.SAVED)  # the word whose lines are open

    pasted: str = _text(MAX_PASTED, Reach.SAVED)

    counted_in: str = _one_of("whole", "training")
    hide_punctuation: bool = _one_of(False, True)
    hide_commonest: int = _whole(0, 0, MAX_HIDDEN)
    hide_typed: str = _text(MAX_STOP_LIST, Reach.TYPED, "the words to hide")
    search: str = _text(MAX_SEARCH, Reach.TYPED, "searches")
    phrase: str = _text(MAX_SEARCH, Reach.TYPED, "searches")
    match_case: bool = _one_of(False, True)
    hit_order: str = _one_of("position", "before", "match", "after")
    hit_page: int = _whole(1, 1)
    span: int = _whole(4, 1, MAX_SPAN)
    ngram_length: int = _whole(2, 1, MAX_ORDER)
    prefix: str = _text(MAX_SEARCH, Reach.TYPED, "searches")
    containing: str = _text(MAX_SEARCH, Reach.TYPED, "searches")
    ngram_row: int = _whole(0, 0)
    grid_tokens: str = _text(MAX_GRID, Reach.TYPED, "the grid's tokens")
    grid: str = _one_of("count", "unsmoothed", "smoothed", "reconstituted")
    rare_length: int = _whole(2, 1, MAX_ORDER)
    first_corpus: str = _text(MAX_TYPED, Reach.QUOTES_CORPUS, "columns and labels")
    second_corpus: str = _text(MAX_TYPED, Reach.QUOTES_CORPUS, "columns and labels")
    contrast_length: int = _whole(1, 1, MAX_ORDER)

    cut_text: str = _text(MAX_CUT, Reach.TYPED, "the texts to cut", CUT_TEXT)
    other_text: str = _text(MAX_CUT, Reach.TYPED, "the texts to cut")
    merge_source: str = _one_of("corpus", "exercise")
    merge_exercise: str = _text(MAX_CORPUS_CHARACTERS, Reach.TYPED, "the exercise", MERGE_EXERCISE)
    merge_step: int = _whole(0, 0, MAX_MERGES)

    parameter: int = _whole(0, 0)  # which of several the curves show, from 1
    test_figure: bool = _one_of(False, True)
    all_measures: bool = _one_of(False, True)

    steps: str = _text(MAX_TYPED, Reach.ADDRESS)  # the ids drawn so far, each followed by a dash
    draws: int = _whole(0, 0, 2**32 - 1)
    unsmoothed: bool = _one_of(False, True)
    shortest_run: int = _whole(0, 0, LONGEST_RUN)

    sentence: int = _whole(1, 1)
    token: int = _whole(0, 0)

    layer: int = _whole(0, 0, 1000)  # of a transformer, from 1; 0 is the mean of all
    head: int = _whole(0, 0, 1000)
    long_context: str = _text(MAX_CUT, Reach.TYPED, "sentences", "The keys to the cabinet")
    rivals: str = _text(MAX_ANSWER, Reach.TYPED, "sentences", "are is")
    question: str = _text(MAX_CUT, Reach.TYPED, "the question", QUESTION)
    word: str = _text(MAX_ANSWER, Reach.TYPED, "searches")
    unseen_context: str = _text(MAX_CUT, Reach.TYPED, "the prompt")

    scored_on: str = _text(MAX_SEARCH, Reach.ADDRESS)
    common_size: bool = _one_of(False, True)
    seen_texts: bool = _one_of(False, True)
    pin_column: str = _text(MAX_TYPED, Reach.QUOTES_CORPUS, "columns and labels")
    identified: str = _text(MAX_SEARCH, Reach.ADDRESS)  # the held-out text that gets verdicts
    authored: str = _text(MAX_TYPED, Reach.TYPED, "sentences", "It was a long and dull evening.")

    step: str = _one_of("predict", "try-it", "why")
    prediction: int = _whole(0, 0, 100)  # which of a lesson's answers, from 1
    on_sample: bool = _one_of(False, True)

    game_text: int = _whole(1, 1)
    guesses: str = _text(MAX_TYPED, Reach.TYPED, "your guesses")  # a line each; empty to give up

    sheet: str = _one_of("questions", "key")
    sheet_order: int = _whole(2, 1, 3)
    sheet_smoothing: str = _text(MAX_SEARCH, Reach.ADDRESS)
    sheet_exercises: str | None = _text(MAX_SEARCH, Reach.ADDRESS, default=None)
    students: int = _whole(30, 1, MAX_STUDENTS)
    student_names: str = _text(MAX_TYPED, Reach.SAVED)
    exercise: str = _text(MAX_CORPUS_CHARACTERS, Reach.TYPED, "the exercise", EXERCISE)
    exercise_sentences: str = _text(
        MAX_SENTENCE_CHARACTERS, Reach.TYPED, "the exercise", "the dog saw the cat"
    )
    measure: str = _one_of(*MEASURES)
    answer: str = _text(MAX_ANSWER, Reach.TYPED, "the exercise")

    def __post_init__(self) -> None:
        for each in fields(self):
            each.metadata["check"](each.name, getattr(self, each.name))

    @property
    def hiding(self) -> tuple[bool, int, str]:
        return self.hide_punctuation, self.hide_commonest, self.hide_typed

    def are_defaults(self, *names: str) -> bool:
        return all(getattr(self, name) == getattr(ViewChoices, name) for name in names)

    def without(self, *names: str) -> ViewChoices:
        """With these back at their defaults."""
        return replace(self, **{name: getattr(ViewChoices, name) for name in names})
