"""This module finds the row of a table that names its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median, median_low

from lm_core.text.reading.options import Options

Row = Sequence[str]

TEXT_NAMES = {
    *("text", "review", "sentence", "comment", "content", "body", "message", "tweet", "answer"),
    *("response", "feedback", "essay", "utterance", "description", "paragraph", "quote", "post"),
    *("line", "headline", "abstract", "story", "opinion", "texte", "phrase", "commentaire"),
    *("texto", "frase", "comentario", "testo", "satz", "kommentar", "tekst"),
    *("текст", "отзыв", "文本", "评论", "内容", "本文", "テキスト", "텍스트", "نص"),
}
LABEL_NAMES = {"label", "sentiment", "category", "class", "rating", "stars", "genre", "topic"}
_KNOWN_NAMES = TEXT_NAMES | LABEL_NAMES | {"id", "name", "word", "title", "date", "timestamp"}
_MOST_TITLE_ROWS = 20
_NUMBER = re.compile(
    r"[-+$€£(]?\d[-+\d\s.,:/%)€TZ]*([AP]M.{0,8})?"
    r"|\d[-\d./ ,]{7,12}\d:\d\d.{0,20}|.{0,20}\d:\d\d:\d\d.{0,20}"
)


def find_header(rows: Sequence[Row], options: Options) -> int | None:
    """Return the header's position among a table's first rows, or None if they are all data."""
    if options.header is None:
        return _likely_header(rows, options.column)
    if not options.header or not any(map(_width, rows)):
        return None
    likely = _likely_header(rows, options.column)
    usual = median_low(filter(None, map(_width, rows)))
    return (
        next(n for n, row in enumerate(rows) if _width(row) >= usual) if likely is None else likely
    )


def header_rows(rows: Sequence[Row]) -> int:
    """Count the rows of the header that starts these rows. Survey tools write two or three."""
    if len(rows) > 2 and any(cell.startswith('{"ImportId"') for cell in rows[2]):
        return 3
    if len(rows) < 3 or len(rows[0]) < 2 or not _width(rows[1]):
        return 1
    # Such a table opens with identifiers or dates, which a second header row lacks.
    names, second, *body = (row for row in rows if _width(row))
    numbered = [n for n in range(len(names)) if all(re.search(r"\d", row[n]) for row in body)]
    if not body or 0 not in numbered or any(re.search(r"\d", second[n]) for n in numbered):
        return 1
    return 2 if len(numbered) > 1 or same_name(names[0], second[0].replace(" ", "")) else 1


def _likely_header(rows: Sequence[Row], column: str | None) -> int | None:
    filled = [position for position, row in enumerate(rows) if _width(row)]
    if not filled:
        return None
    usual = sorted(_width(rows[position]) for position in filled)[len(filled) // 2]
    if max(map(_width, rows)) == 1:
        return _single_header(rows, filled, column)
    widest_above = 0
    for position in filled[:_MOST_TITLE_ROWS]:
        row, below = rows[position], rows[position + 1 :]
        width = _width(row)
        # A table saved with its row numbers leaves the first name empty.
        is_whole = width >= usual or (width == usual - 1 and not row[0].strip())
        follows_gap = position > 0 and not _width(rows[position - 1])
        if width > widest_above or (follows_gap and _width(rows[filled[0]]) < usual):
            if width > 1 and has_known_name(row, column) and not _recurs(row, below):
                return position
            if is_whole and (width > 1 or not row[0].strip()):
                return position if _stands_out(row, below) else _later_header(rows, position)
        widest_above = max(widest_above, width)
    return _single_header(rows, filled, column)


def has_known_name(row: Row, column: str | None) -> bool:
    """Say whether a cell is the column wanted, or a usual column name with no data beside it."""
    if column is not None and any(same_name(cell, column) for cell in row):
        return True
    has_data = any(is_number(cell) or re.search(r" .* .*[.!]\s*$", cell[-200:]) for cell in row)
    return not has_data and any(map(_is_known_name, row))


def same_name(first: str, second: str) -> bool:
    return first.casefold().split() == second.casefold().split()


def last_word(name: str) -> str:
    """Return a name's last word: `text` for `Review Text`, `review_text`, `reviewText`, `texts`."""
    words = re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+", name)
    word = words[-1].lower() if words else ""
    return word if word in LABEL_NAMES else word.removesuffix("s")


def is_number(cell: str) -> bool:
    """Say whether the cell is a number, an amount, a date or a time."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def _is_known_name(cell: str) -> bool:
    """Say whether the cell is a usual column name.

    `user_comment` and `Review text` are, but `good story` is not.
    """
    words = cell.split()
    return 1 <= len(words) <= 2 and all(
        re.fullmatch(r"[\w.-]*\w", word) and last_word(word) in _KNOWN_NAMES for word in words
    )


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Say whether a name comes again in its column, as a label like `comment` does."""
    return any(
        cell == lower and _is_known_name(cell)
        for other in below
        if list(other) != list(row)
        for cell, lower in zip(row, other, strict=False)
    )


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _later_header(rows: Sequence[Row], position: int) -> int | None:
    """Find a header below a gap and notes as wide as the table, such as `Exported,2024-05-01`."""
    for later in range(position + 2, min(len(rows), position + 6)):
        if not _width(rows[later - 1]) and _width(rows[later]) > 1:
            return later if has_known_name(rows[later], None) else None
    return None


def _single_header(rows: Sequence[Row], filled: list[int], column: str | None) -> int | None:
    """Find the header of a table with one column.

    In a list of words `text` can be data, so below the top it needs more evidence.
    """
    for count, position in enumerate(filled[:5]):
        row, below = rows[position], rows[position + 1 :]
        if _width(row) > 1:
            break
        is_top, stands_out = count == 0, _stands_out(row, below)
        if has_known_name(row, column):
            follows_note = re.search(r"^#|: |^\s*$", "".join(rows[position - 1]))
            if is_top or stands_out or follows_note:
                return position
        elif is_top and stands_out and not any(has_known_name(r, column) for r in below[:4]):
            return position
    return None


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """Say whether the row reads as names above cells of another kind."""
    if any(map(is_number, row)):
        return list(row) == ["", *map(str, range(len(row) - 1))]  # as pandas numbers columns
    for index, name in enumerate(cell.strip() for cell in row):
        cells = [other[index].strip() for other in below if index < len(other)]
        cells = [cell for cell in cells if cell]
        if not name or not cells:
            continue
        if sum(map(is_number, cells)) >= 0.8 * len(cells):
            return True
        if name in cells:
            return False
    return any(_is_name_above_texts(row, below, index) for index in range(len(row)))


def _is_name_above_texts(row: Row, below: Sequence[Row], index: int) -> bool:
    cells = [cell for other in below for cell in other[index : index + 1] if cell.strip()]
    # A survey's header is its question.
    if len(cells) > 1 and re.search(r"(?i)\byour?\b.*\?\s*$", row[index][:300]):
        return not any(cell.rstrip().endswith("?") for cell in cells)
    name = row[index].strip()
    if len(cells) < 2 or any(len(other.split()) > 4 or other.endswith((".", "!")) for other in row):
        return False
    # Above labels such as `yes` and `no`, a name is what never comes again.
    has_capitals = all(other.strip()[:1].isupper() for other in row if other.strip())
    is_categorical = len(set(cells)) < len(cells) and all(len(c.split()) < 3 for c in cells)
    if _width(row) > 1 and name and is_categorical:
        is_unlike = has_capitals and not any(cell.strip()[0].isupper() for cell in cells)
        return is_unlike or min(Counter(cells).values()) >= 4
    is_known = _width(row) > 1 and len(name.split()) < 4 and last_word(name) in TEXT_NAMES
    if not (is_known or re.fullmatch(r"[\w-]{1,30}", name)):
        return False
    # `Great,positive` is a row: in a header both would have a capital, or neither.
    if name.istitle() and any(map(str.islower, row)):
        return False
    # Alone in its row, the word could be one more text if any other is as short.
    has_equal = _width(row) == 1 and any(len(cell.split()) == 1 for cell in cells)
    return not has_equal and median(len(cell.split()) for cell in cells) >= 4
