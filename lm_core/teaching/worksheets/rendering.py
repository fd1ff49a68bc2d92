"""This module renders a worksheet as printable pages: the questions, and the worked answers."""

from collections.abc import Iterable
from html import escape
from sys import getsizeof

from lm_core.base.formatting import order_name
from lm_core.teaching.worksheets.bpe_exercise import bpe_exercise
from lm_core.teaching.worksheets.exercise import BLANK
from lm_core.teaching.worksheets.ngram_exercises import ngram_exercises
from lm_core.teaching.worksheets.notation import corpus_section
from lm_core.teaching.worksheets.typesetting import Page, page, section
from lm_core.teaching.worksheets.worksheet import Worksheet

BYTES_PER_SOLUTION = 400


class RenderedWorksheet:
    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self.exercises = sheet, list(ngram_exercises(sheet))
        if "merges" in sheet.plan.exercises:
            self.exercises.append(bpe_exercise(sheet.words, sheet.new_words))

    @property
    def nbytes(self) -> int:
        solutions = sum(len(each.solutions) for each in self.exercises)
        html = sum(getsizeof(each.question + each.key) for each in self.exercises)
        return html + solutions * BYTES_PER_SOLUTION

    def questions(self, student: str = "") -> Page:
        return self._page("worksheet", student, BLANK, (each.question for each in self.exercises))

    def key(self, student: str = "") -> Page:
        return self._page("answer key", student, "", (each.key for each in self.exercises))

    def _page(self, kind: str, student: str, no_name: str, contents: Iterable[str]) -> Page:
        sheet, plan = self.sheet, self.sheet.plan
        topic = f"{order_name(plan.order).title()} models" if plan.has_ngrams else "Subwords"
        byline = f"<span>Sheet {sheet.seed}, from <bdi>{escape(sheet.source)}</bdi></span>"
        if name := f"<bdi>{escape(student)}</bdi>" if student else no_name:
            byline += f"<span>Name {name}</span>"
        titles = (f"{n}. {each.title}" for n, each in enumerate(self.exercises, start=1))
        opening = corpus_section(sheet) if plan.has_ngrams else ""
        # Every page of paper starts with an exercise, and so says whose it is.
        numbered = (f'{each}<small class="sheet">Sheet {sheet.seed}</small>' for each in contents)
        return Page(
            f"{topic}: {kind}",
            byline,
            opening + "".join(map(section, titles, numbered, strict=True)),
        )


def questions_html(sheet: Worksheet) -> str:
    return page(*RenderedWorksheet(sheet).questions())


def answers_html(sheet: Worksheet) -> str:
    return page(*RenderedWorksheet(sheet).key())
