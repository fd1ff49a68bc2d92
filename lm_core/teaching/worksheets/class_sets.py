"""This module makes a different worksheet for each student, with keys and a marking table."""

import io
import zipfile
from collections.abc import Hashable, Sequence

import pandas as pd
import regex

from lm_core.base.errors import CorpusError, SettingsError
from lm_core.base.formatting import counted, csv_bytes
from lm_core.teaching.random_texts import seeded_rng
from lm_core.teaching.worksheets.rendering import RenderedWorksheet
from lm_core.teaching.worksheets.sheet_plan import SheetPlan
from lm_core.teaching.worksheets.typesetting import page, pages
from lm_core.teaching.worksheets.worksheet import BLOCK, block_sample, draw_worksheet
from lm_core.text.corpus import Corpus

BLOCKS = 100_000  # so that a sheet's number has at most nine digits, like any seed
REPEATS_IN_A_ROW = 30  # then the corpus is taken to be used up
LONGEST_NAME, LONGEST_IN_FILE_NAME = 100, 40
COLUMNS = ["student", "sheet", "question", "asked", "exact", "decimal"]


def class_list(typed: str, most: int) -> list[str]:
    """Return a name for each line that is not blank.

    Columns pasted from a spreadsheet make one name.
    """
    names = [" ".join(line.split()) for line in typed.splitlines() if line.strip()]
    if len(names) > most:
        raise SettingsError(
            f"That is {len(names):,} names, and a set has at most {most} sheets. "
            "Divide the class, and give each part its own seed."
        )
    if any(len(name) > LONGEST_NAME for name in names):
        raise SettingsError(
            f"A name has over {LONGEST_NAME} characters. Put each on a line of its own."
        )
    return names


def class_set(corpus: Corpus, seed: int, plan: SheetPlan, students: int) -> list[RenderedWorksheet]:
    """Return a sheet for each student. No two have the same texts or the same answers.

    More students only add sheets. Seed 7 gives sheets from 70001 on, and so does the number of any
    of those.
    """
    start = ((seed // BLOCK or seed) % BLOCKS or BLOCK) * BLOCK
    sample = block_sample(corpus, start)
    sheets: list[RenderedWorksheet] = []
    taken: set[Hashable] = set()
    number = last_new = start
    while len(sheets) < students:
        number += 1
        if number - last_new > REPEATS_IN_A_ROW or number == start + BLOCK:
            raise CorpusError(
                f"This corpus and these exercises gave only {counted(len(sheets), 'sheet')} "
                f"before they kept repeating, too few for {students} students. Choose a larger "
                "corpus, more exercises or fewer students."
            )
        sheet = draw_worksheet(sample, number, plan, seeded_rng(number))
        texts = frozenset(sheet.texts if plan.has_ngrams else sheet.words.items())
        if texts in taken:
            continue
        rendered = RenderedWorksheet(sheet)
        answers = tuple(
            solution.exact for each in rendered.exercises for solution in each.solutions
        )
        if answers not in taken:
            taken |= {texts, answers}
            sheets.append(rendered)
            last_new = number
    return sheets


def class_zip(sheets: Sequence[RenderedWorksheet], names: Sequence[str] = ()) -> bytes:
    """Return a zip of the sheets, their keys and a marking table.

    Without names, the students are numbered and each sheet has a line for the name.
    """
    students = list(zip(sheets, names or [""] * len(sheets), strict=True))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for kind, render in (
            ("sheet", RenderedWorksheet.questions),
            ("key", RenderedWorksheet.key),
        ):
            printed = [render(sheet, name) for sheet, name in students]
            archive.writestr(f"{kind}s/all-{kind}s.html", pages(printed))
            for (sheet, name), each in zip(students, printed, strict=True):
                stem = _file_stem(f"{kind} {sheet.sheet.seed} {name[:LONGEST_IN_FILE_NAME]}")
                archive.writestr(f"{kind}s/{stem}.html", page(*each))
        archive.writestr("keys/marking.csv", csv_bytes(_marking(students)))
    return file.getvalue()


def _file_stem(text: str) -> str:
    return "-".join(regex.findall(r"[\p{L}\p{M}\p{N}]+", text))


def _marking(students: Sequence[tuple[RenderedWorksheet, str]]) -> pd.DataFrame:
    rows = [
        (name or f"Student {place}", sheet.sheet.seed, f"Q{number}{part}", *answer)
        for place, (sheet, name) in enumerate(students, start=1)
        for number, exercise in enumerate(sheet.exercises, start=1)
        for part, *answer in exercise.solutions
    ]
    return pd.DataFrame(rows, columns=COLUMNS)
