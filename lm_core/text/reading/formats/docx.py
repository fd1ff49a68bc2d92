"""This module reads Word documents."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse

from lm_core.text.reading.archives import unzip
from lm_core.text.reading.content import Prose
from lm_core.text.reading.formats.xml_trees import attribute, local_name
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.upload import reporting_damage

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# A second copy of each text box, moved text's old place, pronunciation guides, and old styles.
_NOT_TEXT = {"Fallback", "moveFrom", "rt", "rPrChange", "pPrChange", "tabs"}


def read_word(data: bytes, budget: Budget) -> Prose:
    """Return every paragraph, also in tables, text boxes and notes, accepting tracked changes."""
    with reporting_damage("Word document"):
        parts = unzip(data, budget, r"word/(document\d*|footnotes|endnotes|styles)\.xml")
        styles = fromstring(parts.pop("word/styles.xml", b"<none/>")).iterfind("{*}style")
        hidden_styles = {
            attribute(style, "styleId") for style in styles if _is_hidden(style, set())
        }
        texts = [text for name in sorted(parts) for text in _paragraphs(parts[name], hidden_styles)]
    return Prose.of_paragraphs(texts)


def _paragraphs(xml: bytes, hidden_styles: set[str]) -> Iterator[str]:
    # A text box puts paragraphs inside a paragraph, so several can be open at once.
    open_paragraphs: list[list[str]] = [[]]
    skipping, is_hidden = 0, False
    for event, element in iterparse(io.BytesIO(xml), ("start", "end")):
        tag = local_name(element.tag)
        if tag in _NOT_TEXT:
            skipping += 1 if event == "start" else -1
        elif skipping:
            continue
        elif event == "start":
            is_hidden = is_hidden and tag != "r"
            if tag == "p":
                open_paragraphs.append([])
        elif tag == "rPr":
            is_hidden = _hides(element, hidden_styles)
        elif tag == "p":
            text = "".join(open_paragraphs.pop())
            yield "" if _is_hidden(element, hidden_styles) else text
            element.clear()
        elif not is_hidden:
            open_paragraphs[-1].append(_characters(tag, element))


def _characters(tag: str, element: Element) -> str:
    if tag == "symEx":  # an emoji
        return chr(int(attribute(element, "char"), 16))
    return element.text or "" if tag == "t" else _CHARACTERS.get(tag, "")


def _is_hidden(holder: Element, hidden_styles: set[str]) -> bool:
    """Say whether a style or a paragraph is marked as hidden."""
    settings = (child for child in holder if local_name(child.tag) in ("rPr", "pPr"))
    return any(_hides(properties, hidden_styles) for properties in settings)


def _hides(properties: Element, hidden_styles: set[str]) -> bool:
    values = {local_name(child.tag): attribute(child, "val") for child in properties}
    if "vanish" in values:
        return values["vanish"] not in ("0", "false", "off")
    return values.get("rStyle", values.get("pStyle")) in hidden_styles
