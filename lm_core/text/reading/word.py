"""Word documents."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import iterparse

from lm_core.text.reading.archives import unzip
from lm_core.text.reading.content import Prose
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.scanning import split_lines
from lm_core.text.reading.upload import parsing

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# A second copy of each text box, the old place of moved text, pronunciation guides, and styles.
_NOT_TEXT = {"Fallback", "moveFrom", "rt", "pPr"}


def read_word(data: bytes, budget: Budget) -> Prose:
    """Every paragraph, also in tables, text boxes and notes, with tracked changes accepted."""
    with parsing("Word document"):
        parts = unzip(data, budget, r"word/(document\d*|footnotes|endnotes)\.xml")
        paragraphs = [text for name in sorted(parts) for text in _paragraphs(parts[name])]
    return Prose(split_lines("\n\n".join(paragraphs).encode()))


def _paragraphs(xml: bytes) -> Iterator[str]:
    # A text box puts paragraphs inside a paragraph, so several can be open at once.
    open_paragraphs: list[list[str]] = [[]]
    skipping = 0
    for event, element in iterparse(io.BytesIO(xml), ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if tag in _NOT_TEXT:
            skipping += 1 if event == "start" else -1
        elif skipping:
            continue
        elif event == "start":
            if tag == "p":
                open_paragraphs.append([])
        elif tag == "p":
            yield "".join(open_paragraphs.pop())
            element.clear()
        elif piece := element.text if tag == "t" else _CHARACTERS.get(tag):
            open_paragraphs[-1].append(piece)
