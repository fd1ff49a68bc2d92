"""This module reads PDF files that hold text, as opposed to pictures of it."""

import io
import re
from collections import Counter

from lm_core.base.errors import CorpusError
from lm_core.base.formatting import counted
from lm_core.text.reading.arrow_strings import split_lines
from lm_core.text.reading.content import Prose
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.upload import reporting_damage

_ENCRYPTED = "This PDF is encrypted. Save a copy without a password."
_BROKEN_WORD = re.compile(r"\b(\w+) ?([-‐\xad])\n(\w+)(\S*) ?")
_MARGIN_LINES = 3
_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(page )?\d{1,3}( of \d+| ?/ ?\d+)?[-–— ]*")


def read_pdf(data: bytes, clean: bool, budget: Budget) -> Prose:
    from ftfy.fixes import fix_latin_ligatures

    with reporting_damage("PDF"):
        pages = _pages(data, budget)
    blank = sum(not page for page in pages)
    if blank == len(pages):
        raise CorpusError(
            "This PDF has no text: it is blank, or scanned. Run text recognition (OCR) on it first."
        )
    removed = [f"{counted(blank, 'page')} with no text (blank or scanned)"] if blank else []
    inner = pages
    for _ in range(_MARGIN_LINES if clean else 0):
        inner = _without_margins(inner)
    lines = [line for page in inner for line in page]
    if margins := sum(map(len, pages)) - len(lines):
        gone = Counter(line for page in pages for line in page) - Counter(lines)
        heads = [f", “{line[:60]}”" for line in gone if not _PAGE_NUMBER.fullmatch(line)][:3]
        examples = "".join(heads).replace(",", ", such as", 1)
        removed.append(f"page numbers and running heads ({counted(margins, 'line')}{examples})")
    text = _dehyphenate(fix_latin_ligatures("\n".join(lines)))
    return Prose(split_lines(text.encode(errors="replace")), tuple(removed))


def _pages(data: bytes, budget: Budget) -> list[list[str]]:
    import pypdf

    pages = []
    try:
        for page in pypdf.PdfReader(io.BytesIO(data)).pages:
            if (contents := page.get_contents()) is not None:
                budget.spend(len(contents.get_data()))
            lines = (" ".join(line.split()) for line in page.extract_text().splitlines())
            pages.append("\n".join(lines).strip().splitlines())
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
        raise CorpusError(_ENCRYPTED) from error
    except pypdf.errors.LimitReachedError as error:
        raise CorpusError("A page of this PDF is too large to unpack. Save it as text.") from error
    return pages


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop a page's outer lines if they are its number or, that aside, stand on many pages."""
    edges = Counter(
        form
        for place, page in enumerate(pages)
        for line in {*page[:1], *page[-1:]}
        for form in _forms(line, place)
    )

    def is_margin(line: str, place: int) -> bool:
        # A book's left and right pages have different heads, so each is on under half of them.
        repeats = any(edges[form] > max(2, len(pages) / 3) for form in _forms(line, place))
        return repeats or bool(_PAGE_NUMBER.fullmatch(line))

    return [
        page[is_margin(page[0], place) : len(page) - is_margin(page[-1], place)]
        if len(page) > 1
        else page
        for place, page in enumerate(pages)
    ]


def _forms(line: str, place: int) -> set[str]:
    """Return the line and, if it is no sentence, copies with a number relative to the page's."""
    numbers = [] if line.endswith((".", "!", "?")) else re.finditer(r"\d{1,5}", line[:300])
    return {line, *(f"{line[: n.start()]}\0{int(n[0]) - place}{line[n.end() :]}" for n in numbers)}


def _dehyphenate(text: str) -> str:
    """Rejoin words broken at the margin. The rest of the text tells whose hyphen is its own."""
    words = set(re.findall(r"\w+(?:-\w+)*", _BROKEN_WORD.sub(" ", text).lower()))

    def repaired(match: re.Match[str]) -> str:
        start, hyphen, end, rest = match.groups()
        first, second = start.lower(), end.lower()
        is_compound = f"{first}-{second}" in words or (
            first + second not in words and ({first, second} <= words or not end[0].islower())
        )
        is_last = match.string.startswith("\n", match.end())
        word = start + ("-" if is_compound and hyphen != "\xad" else "") + end + rest
        return word if is_last else word + "\n"

    return _BROKEN_WORD.sub(repaired, text)
