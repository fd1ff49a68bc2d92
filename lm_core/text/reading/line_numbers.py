"""This module finds a corpus's texts again in their files, to say on which line a word stands.

Reading joins lines and drops marks, so only letters and digits are compared.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Ints, offsets_of
from lm_core.text.corpus import Corpus
from lm_core.text.reading.archives import unpack
from lm_core.text.reading.decoding import to_utf8
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.upload import Upload

MAX_TRACED_BYTES = 10_000_000
LONGEST_GAP = 60_000  # letters between one text and the next: room for a licence
SLACK, NOT_FOUND = 2000, -1
_OTHER_ASCII = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_CHANGED_IN_READING = [mark.encode() for mark in "\N{NBSP}\N{SHY}’"]


def letters(text: bytes) -> bytes:
    text = text.translate(None, _OTHER_ASCII)
    for mark in _CHANGED_IN_READING:
        text = text.replace(mark, b"")
    return text


class Origins(NamedTuple):
    """Origins locate texts and lines by counting the bytes of `letters`, through all the files."""

    text_starts: Ints  # NOT_FOUND where that is not certain
    line_starts: Ints
    lines_before: Ints  # for each text, those of earlier files

    def lines(self, rows: Ints, letters_before: Ints) -> Ints:
        """Return the line, from 1, of a letter in each of these texts, or NOT_FOUND."""
        starts = self.text_starts[rows]
        lines: Ints = self.line_starts.searchsorted(starts + letters_before, "right")
        return np.where(starts == NOT_FOUND, NOT_FOUND, lines - self.lines_before[rows])


def origins(corpus: Corpus, uploads: Sequence[Upload]) -> Origins | None:
    """Locate the texts in their files. Return None if they are too large or no file has lines."""
    if max(corpus.texts.nbytes, sum(len(each.data) for each in uploads)) > MAX_TRACED_BYTES:
        return None
    budget, namesakes = Budget(), Counter(reading.file for reading in corpus.readings)
    files = {file.name: file.data for upload in uploads for file in unpack(upload, budget)}
    encodings = {each.file: each.encoding for each in corpus.readings if namesakes[each.file] == 1}
    text_starts, lines_before = np.full(len(corpus), NOT_FOUND), np.zeros(len(corpus), int)
    lengths: list[int] = []
    names, edges = corpus.files()
    earlier = 0
    for name, (first, last) in zip(names, pairwise(edges), strict=True):
        if encodings.get(name) and 0 < len(files.get(name, b"")) <= MAX_TRACED_BYTES:
            lines = list(map(letters, to_utf8(files[name], encodings[name])[0].split(b"\n")))
            texts = [letters(text.encode()) for text in corpus[first:last]]
            found = _certain_starts(whole := b"".join(lines), texts)
            text_starts[first:last] = np.where(found == NOT_FOUND, NOT_FOUND, earlier + found)
            lines_before[first:last] = len(lengths)
            lengths += map(len, lines)
            earlier += len(whole)
    return Origins(text_starts, offsets_of(lengths), lines_before) if lengths else None


def first_lines(corpus: Corpus, uploads: Sequence[Upload]) -> list[int | None]:
    """Return the line of its file on which each text starts, where that is certain."""
    if (found := origins(corpus, uploads)) is None:
        return [None] * len(corpus)
    rows = np.arange(len(corpus))
    lines = zip(found.lines(rows, np.zeros_like(rows)).tolist(), corpus, strict=True)
    return [n if n != NOT_FOUND and letters(text.encode()) else None for n, text in lines]


def _certain_starts(whole: bytes, texts: list[bytes]) -> Ints:
    """Return each text's start where searches from both ends agree, and otherwise NOT_FOUND.

    They disagree when a title stands in a removed header too.
    """
    earliest = _earliest_starts(whole, texts)
    from_the_end = _earliest_starts(whole[::-1], [text[::-1] for text in reversed(texts)])[::-1]
    latest = len(whole) - from_the_end - np.array(list(map(len, texts)))
    return np.where((earliest == latest) & (from_the_end != NOT_FOUND), earliest, NOT_FOUND)


def _earliest_starts(whole: bytes, texts: list[bytes]) -> Ints:
    starts, place, unfound = [], 0, 0
    for text in texts:
        # One that cleaning changed inside is not found, but still takes up about its own room.
        likely = place + unfound
        start = whole.find(text, max(place, likely - SLACK), likely + len(text) + LONGEST_GAP)
        unfound += len(text)
        if start != NOT_FOUND:
            place, unfound = start + len(text), 0
        starts.append(start)
    return np.array(starts)
