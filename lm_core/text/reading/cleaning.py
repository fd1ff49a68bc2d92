"""This module removes what surrounds a text and is no part of it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import spread
from lm_core.base.formatting import counted
from lm_core.text.reading.arrow_strings import (
    byte_is,
    contains_byte,
    is_filled,
    joined_runs,
    matches,
    matches_among,
    replaced,
    strings,
)

Cleaned = tuple[pa.Array, tuple[str, ...]]

# Scripts that put no spaces between words, with their punctuation.
UNSPACED = "\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff\uff00-\uffef"

# Books pad with several markers for a higher order, and some misprint the slash.
_OPEN, _CLOSE = r"(?:(?:<s>|⟨s⟩)\s*)+", r"(?:(?:<[/\\]s>|⟨/s⟩)\s*)+"
_MARKED = rf"(?s)^\s*{_OPEN}(.*?){_CLOSE}$"
_MARKERS_NOTE = "<s> and </s> around every text"

_BOOK_START = r"(?i)^\W*(\*\*\* ?START OF.*PROJECT GUTENBERG|END.THE SMALL PRINT)"
_BOOK_END = r"(?i)^\s*(\*\*\* ?)?END OF (THE |THIS )?PROJECT GUTENBERG('s|’s| E-?BOOK| E-?TEXT)"
_BOOK_CREDIT = r"(?i)\s*(produced by|e-?text prepared by|transcribed from)"
_HEADER_LINES = 1000

BLOCK_TAGS = (
    "address|article|aside|blockquote|body|caption|center|dd|details|div|dl|dt|figcaption|figure|"
    "footer|form|h1|h2|h3|h4|h5|h6|head|header|hr|html|li|main|ol|option|p|pre|section|summary|"
    "table|tbody|td|tfoot|th|thead|title|tr|ul"
)
# `s` is missing on purpose: here it is the start marker, not struck-through text.
_INLINE_TAGS = (
    "a|abbr|b|big|cite|code|del|em|font|i|img|ins|kbd|mark|q|small|span|strike|strong|sub|sup|tt|u"
)
_NEVER_CLOSED = {"br", "hr", "p", "li"}
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*"""
_TAG = rf"(?i)<(/?)(br|{BLOCK_TAGS}|{_INLINE_TAGS})({_ATTRIBUTES})\s*(/?)>"

_AOZORA = r"青空文庫|［＃|\p{Han}《\p{Hiragana}+》"
_AOZORA_MARKS = r"《[^《》]*》|｜|［＃(?:[^［］]|［[^［］]*］)*］"


def without_markers(text: str) -> str:
    """Return one sentence, trimmed, without a `<s> … </s>` around it."""
    marked = re.match(_MARKED, text)
    return (marked[1] if marked else text).strip()


def remove_gutenberg(lines: pa.Array) -> Cleaned:
    """Return the book between Project Gutenberg's header and its licence."""
    # Without a header, the licence still names the project on the last lines.
    edges = pa.concat_arrays([lines[:_HEADER_LINES], lines[-_HEADER_LINES:]])
    if not matches(edges, "(?i)project gutenberg").any():
        return lines, ()
    starts = np.flatnonzero(matches(lines, _BOOK_START))
    ends = np.flatnonzero(matches(lines, _BOOK_END))
    keep = np.ones(len(lines), bool)
    # Several books can be pasted into one file; a header then follows the previous licence.
    for row in sorted([*starts, *ends]):
        if row in ends:
            keep[row:] = False
        else:
            if not len(ends) or row < ends[0]:
                keep[:row] = False
            first = row + _front_matter(lines[row : row + 40].to_pylist())
            keep[row:first], keep[first:] = False, True
    if keep.all():
        return lines, ()
    removed = f"the Project Gutenberg header and licence ({counted(int((~keep).sum()), 'line')})"
    return lines.filter(keep), (removed,)


def _front_matter(lines: list[str]) -> int:
    """Count the lines taken by the start line, which can be wrapped, and the volunteers' credit."""
    wrapped = len(lines) > 1 and "*" not in lines[0][4:] and lines[1].rstrip().endswith("***")
    length = 1 + wrapped
    credit = re.match(rf"{_BOOK_CREDIT}(.+\n)+(?=\n)", "".join(lines[length:]))
    return length + (credit[0].count("\n") if credit else 0)


def remove_aozora(lines: pa.Array) -> Cleaned:
    """Return a work from Aozora Bunko without its readings, notes, legend and colophon."""
    # Elsewhere the same brackets hold the titles of books.
    if not matches(lines[:_HEADER_LINES], _AOZORA).any():
        return lines, ()
    keep = np.ones(len(lines), bool)
    rules = np.flatnonzero(matches(lines[:100], r"^-{20,}\s*$"))
    if len(rules) > 1:
        keep[rules[0] : rules[1] + 1] = False
    for colophon in np.flatnonzero(matches(lines, "^底本："))[-1:]:
        keep[colophon:] = False
    work = pc.replace_substring_regex(lines.filter(keep), _AOZORA_MARKS, "")
    return work, () if work.equals(lines) else ("Aozora Bunko's readings and notes",)


def remove_markers(texts: pa.Array) -> Cleaned:
    """Return the texts without `<s> … </s>`, if it is around every one of them."""
    for some in (texts.take(spread(len(texts), 100)), texts):
        if (is_filled(some) & ~matches(some, _MARKED)).any():
            return texts, ()
    return pc.replace_substring_regex(texts, _MARKED, r"\1"), (_MARKERS_NOTE,)


def split_at_markers(lines: pa.Array) -> Cleaned:
    """Return the texts between `<s>` and `</s>`, if all else is at most a heading with a colon."""
    if not matches(lines[:5], rf"^\s*{_OPEN}").any():
        return lines, ()
    whole = pc.replace_substring_regex(joined_runs(lines, [0], ""), r"^\s*[^<⟨\n]*:\s*\n", "")
    parts = pc.split_pattern_regex(whole, _CLOSE).values
    texts = pc.replace_substring_regex(parts[:-1], rf"^\s*{_OPEN}", "")
    if is_filled(parts[-1:])[0] or not matches(parts[:-1], rf"^\s*{_OPEN}").all():
        return lines, ()
    return (
        (lines, ())
        if matches(texts, rf"\n\s*{_OPEN}").any()
        else (on_one_line(texts), (_MARKERS_NOTE,))
    )


def remove_tags(texts: pa.Array) -> Cleaned:
    """Return the texts without HTML tags.

    A bare `<title>` that nothing closes is a word, and stays.
    """
    rows = matches_among(texts, _TAG, contains_byte(texts, byte_is("<")))
    tagged = texts.filter(rows).to_pylist()
    closed = {name.lower() for text in tagged for name in re.findall(r"</(\w+)", text)}
    real = closed | _NEVER_CLOSED
    spacing = {"br", *BLOCK_TAGS.split("|")}
    count = 0

    def replacement(tag: re.Match[str]) -> str:
        nonlocal count
        name = tag[2].lower()
        if not (name in real or tag[3] or tag[4]):
            return tag[0]
        count += 1
        return "\0" if name in spacing else ""

    def untagged(text: str) -> str:
        bare = re.sub(_TAG, replacement, text)
        return " ".join(filter(None, map(str.strip, bare.split("\0"))))

    cleaned = strings(map(untagged, tagged))
    if not count:
        return texts, ()
    return replaced(texts, rows, cleaned), (counted(count, "HTML tag"),)


def remove_line_breaks(texts: pa.Array) -> Cleaned:
    """Put each text on one line."""
    broken = matches_among(texts, r"\S\s*\n\s*\S", contains_byte(texts, byte_is("\n")))
    if not broken.any():
        return texts, ()
    repaired = replaced(texts, broken, on_one_line(texts.filter(broken)))
    return repaired, (f"line breaks inside {counted(int(broken.sum()), 'text')}",)


def on_one_line(texts: pa.Array, is_wrapped: bool = False) -> pa.Array:
    """Turn line breaks into spaces, except where the writer would have typed no space."""
    # Only at a margin does a hyphen at the end of a line join two halves of a word.
    hyphen = r"(\pL-)\n(\pL)" if is_wrapped else r"(\p{Ll}-)\n(\p{Ll})"
    for pattern, replacement in (
        (r"\s*[\r\n]\s*", "\n"),
        (rf"([{UNSPACED}])\n([{UNSPACED}])", r"\1\2"),
        (hyphen, r"\1\2"),
    ):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return pc.replace_substring(texts, "\n", " ")
