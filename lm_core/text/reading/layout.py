"""This module tells whether a text's line breaks end items, end paragraphs or only wrap."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import spread
from lm_core.text.corpus import tidy
from lm_core.text.reading.arrow_strings import is_filled, joined_runs, matches
from lm_core.text.reading.cleaning import UNSPACED, on_one_line

_SAMPLE_LINES = 2000
_SAMPLE_CHARACTERS = 2000
_WRAP_WIDTHS = range(20, 141)
_PARAGRAPH_BYTES = 120
_SHORT_PASTE, _NARROWEST_PAGE = 1000, 55  # characters

_CLOSERS = "\"'”’»«)\\]」』_*"
_QUOTES = r"[\"'“”‘’„«»「」『』]"
_AFTER_STOP = rf"[{_CLOSERS}]*(?:\[\d+\])*"  # with any numbers of footnotes
_SENTENCE_END = re.compile(rf"[.!?…。！？।؟۔።]{_AFTER_STOP}$")
# A stop after a space is tokenised text.
_INNER_STOP = re.compile(rf"\S[.!?؟۔]{_AFTER_STOP} +\S|[。！？।።] ?\w")
_FIRST_WORD = re.compile(rf"[{UNSPACED}]|\S*")
_HEADING = r"^\s*#{1,6} "
_LIST_ITEM = r"^\s*([-*+•]|\d{1,2}[.)]) "


class Layout(Enum):
    ITEMS = auto()  # each line is complete: sentences, names, titles
    VERSE = auto()  # the writer chose the line breaks, and sentences run over them
    WRAPPED = auto()  # prose, broken at a margin
    PARAGRAPHS = auto()  # prose, a paragraph on each line


@dataclass(frozen=True)
class _Line:
    text: str
    following: str
    inner_ends: int  # of sentences


def find_layout(lines: pa.Array, language: str) -> Layout:
    """Judge the layout from lines taken evenly from the whole text."""
    sample = _sample(lines, language)
    if _is_typed(sample):
        return Layout.VERSE if any(line.text.endswith(",") for line in sample) else Layout.ITEMS
    if _is_wrapped(sample):
        return Layout.WRAPPED
    if _has_paragraph_lines(sample):
        return Layout.PARAGRAPHS
    ended = sum(bool(_SENTENCE_END.search(line.text)) for line in sample)
    return Layout.VERSE if 0.05 * len(sample) < ended < 0.7 * len(sample) else Layout.ITEMS


def is_tokenised(texts: pa.Array) -> bool:
    """Say whether someone has already put spaces around the tokens, as in `It is n't here .`"""
    sample = texts.take(spread(len(texts), _SAMPLE_LINES))
    apart = matches(sample, r"\S [.,]( [^.]|\s*$)|\w (n't|'s)( |\s*$)|<unk>").sum()
    return bool(
        apart > 0.3 * is_filled(sample).sum() + matches(sample, r"[a-z]{4}[.,](\s|$)").sum()
    )


def paragraphs(lines: pa.Array, layout: Layout, for_sentences: bool) -> pa.Array:
    """Put each paragraph on one line. For splitting into sentences, complete lines stay apart."""
    rows = np.flatnonzero(is_filled(lines))
    filled = pc.utf8_trim_whitespace(lines.take(rows))
    starts = np.diff(rows, prepend=-2) > 1
    has_blank_lines = starts[1:].any()
    if layout is Layout.WRAPPED:
        headings = matches(filled, _HEADING)
        starts |= headings | np.roll(headings, 1)
        # A short line ends a paragraph where no blank line does.
        lengths = pc.utf8_length(filled).to_numpy()
        after_short = np.roll(lengths < 0.6 * np.percentile(lengths, 90), 1)
        starts |= after_short & matches(filled, _LIST_ITEM)
        if for_sentences or not has_blank_lines:
            unfinished = np.roll(matches(filled, r"[,;]$"), 1) | matches(filled, r"^\p{Ll}")
            starts |= after_short & ~unfinished
    elif layout is Layout.PARAGRAPHS or (
        layout is Layout.ITEMS if for_sentences else not has_blank_lines
    ):
        return filled
    return on_one_line(joined_runs(filled, np.flatnonzero(starts), "\n"), is_wrapped=True)


def _sample(lines: pa.Array, language: str) -> list[_Line]:
    filled = np.flatnonzero(is_filled(lines))
    rows = filled[spread(len(filled), _SAMPLE_LINES)]

    def texts(positions: object) -> list[str]:
        cut = pc.utf8_slice_codeunits(lines.take(positions), 0, _SAMPLE_CHARACTERS)
        return list(tidy(cut).to_pylist())

    following = texts(np.minimum(rows + 1, len(lines) - 1))
    return [
        _Line(text, "" if row == filled[-1] else after, _inner_ends(text, language))
        for row, text, after in zip(rows, texts(rows), following, strict=True)
    ]


def _is_typed(sample: list[_Line]) -> bool:
    """Say whether the sample is a few short lines, none of which holds several sentences."""
    lengths = [len(line.text) for line in sample]
    is_short = sum(lengths) < _SHORT_PASTE and max(lengths) < _NARROWEST_PAGE
    return is_short and not any(line.inner_ends for line in sample)


def _is_wrapped(sample: list[_Line]) -> bool:
    """Say whether lines stop in mid-sentence because the next word would not have fitted."""
    unfinished = [line for line in sample if line.following and not _SENTENCE_END.search(line.text)]
    # The longest few lines can be addresses or later edits that ignore the margin.
    lengths = sorted((len(line.text) for line in sample), reverse=True)
    width = lengths[(len(lengths) > 3) + len(lengths) // 50]
    if not unfinished or width not in _WRAP_WIDTHS:
        return False
    full = [line for line in unfinished if _length_with_next_word(line) > 0.8 * width]
    # Verse has even lines too, but starts each with a capital.
    running_on = sum(not line.following.lstrip("\"'“‘(")[:1].isupper() for line in full)
    with_end = sum(bool(_SENTENCE_END.search(line.text)) or line.inner_ends > 0 for line in sample)
    # Sentences may be of any length, where nearly every line reaches the margin.
    fewest_ends = 1 if len(full) >= 0.9 * len(unfinished) else 0.12 * len(sample)
    # Lower-case items of even length need more than a stray full stop to pass for prose.
    is_punctuated = not sample[0].text[:1].islower() or any(
        re.search(r"\w[.!?] \w", line.text) for line in sample
    )
    return (
        is_punctuated
        and len(full) >= 0.6 * len(unfinished)
        and len(full) >= 0.4 * sum(bool(line.following) for line in sample)
        and sum(len(line.text) for line in full) >= 0.3 * sum(len(line.text) for line in sample)
        and running_on >= 0.35 * len(full)
        and with_end >= fewest_ends
    )


def _length_with_next_word(line: _Line) -> int:
    word = _FIRST_WORD.match(line.following)
    return len(line.text) + 1 + (word.end() if word else 0)


def _has_paragraph_lines(sample: list[_Line]) -> bool:
    """Say whether much of the text is in lines of several sentences: long, few or set apart."""
    several = [line for line in sample if line.inner_ends]
    size = sum(len(line.text.encode()) for line in several)
    share = size / sum(len(line.text.encode()) for line in sample)
    is_short = sum(len(line.text) for line in sample) < _SHORT_PASTE
    is_exercise = is_short and (len(sample) < 3 or all(line.inner_ends > 1 for line in several))
    if is_exercise or sum(not line.following for line in sample) >= 0.8 * len(sample):
        return share >= 0.3
    # Lines all in lower case were prepared as data, each to be one text.
    is_prepared = all(line.text.islower() for line in several)
    return share >= 0.5 and size >= _PARAGRAPH_BYTES * len(several) and not is_prepared


def _inner_ends(text: str, language: str) -> int:
    from sentencex import segment

    if not _INNER_STOP.search(text):
        return 0
    # Quotation marks go, since sentencex keeps what is between them whole.
    return len(segment(language, re.sub(_QUOTES, "", text))) - 1
