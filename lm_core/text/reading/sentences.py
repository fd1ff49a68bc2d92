"""This module splits paragraphs into sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lm_core.text.reading.arrow_strings import strings

# sentencex keeps a quotation whole, which suits a remark but not a speech of a page.
_LONGEST_QUOTATION, _LONGEST_WORD = 200, 12
_UNQUOTED = re.compile(r"""(?:[^"“”„«»‹›「」『』()\[\]（）'‘’]|(?<=\w)['’](?=\w))+""")
_END_AT_QUOTE = re.compile(r"""\w{4}[.!?](?:["'”’]+ +| +(?=["'“‘]))(?=["'“‘]*(\w))""")
# sentencex does not know a title or an initial with a mark stuck to its front: “Mr., --Mr. or _Mr.
_MARKED_LAST_WORD = re.compile(r"""(?:--|[—–_"“„«‹(\[]|(?<!\w)['‘])([^\W_]+\.\s+)$""")
_BATCH = 10_000
_WINDOW = 20_000  # sentencex takes time in the square of its text's length


def split_sentences(texts: pa.Array, language: str) -> tuple[pa.Array, NDArray[np.int64]]:
    """Return the sentences, and for each the position of the text that it came from."""
    batches = [strings([])]
    counts: list[int] = []
    for start in range(0, len(texts), _BATCH):
        split = [_by_window(text, language) for text in texts[start : start + _BATCH].to_pylist()]
        batches.append(strings([sentence for sentences in split for sentence in sentences]))
        counts += map(len, split)
    return pa.concat_arrays(batches), np.repeat(np.arange(len(texts)), counts)


def _by_window(text: str, language: str) -> list[str]:
    """Split a text into sentences, a window at a time.

    A window's last sentence may go on, so the next window starts with it.
    """
    sentences: list[str] = []
    start = unfinished = 0  # text from `unfinished` to `start` had no end of a sentence in it
    while start + _WINDOW < len(text):
        window = text[start : start + _WINDOW]
        *whole, last = _sentences(window, language) or [""]
        if whole and (step := window.rindex(last)):
            sentences += [text[unfinished:start] + whole[0], *whole[1:]]
            start = unfinished = start + step
        else:
            start += window.rfind(" ", _WINDOW // 4, _WINDOW // 2) + 1 or _WINDOW // 2
    first, *others = _sentences(text[start:], language) or [""]
    return [*sentences, text[unfinished:start] + first, *others]


def _sentences(text: str, language: str) -> list[str]:
    sentences = []
    for sentence in _segments(text, language):
        if len(sentence) <= _LONGEST_QUOTATION:
            sentences.append(sentence)
        else:
            cuts = sorted({0, *_ends_in_quotations(sentence, language), len(sentence)})
            sentences += [sentence[start:end] for start, end in pairwise(cuts)]
    return sentences


def _segments(text: str, language: str) -> list[str]:
    from sentencex import segment

    sentences: list[str] = []
    for sentence in segment(language, text):
        word = sentences and _MARKED_LAST_WORD.search(sentences[-1][-_LONGEST_WORD:])
        if word and word[1].istitle() and segment(language, word[1] + sentence)[0] != word[1]:
            sentences[-1] += sentence
        else:
            sentences.append(sentence)
    return sentences


def _ends_in_quotations(text: str, language: str) -> Iterator[int]:
    """Yield the positions where sentences end, between quotation marks and at them."""
    for stretch in _UNQUOTED.finditer(text):
        position = stretch.start()
        for before, after in pairwise(_segments(stretch[0], language)):
            position = text.index(before, position) + len(before)
            if any(map(str.isalnum, before)) and after.strip():
                yield position
    yield from (end.end() for end in _END_AT_QUOTE.finditer(text) if end[1].isupper())
