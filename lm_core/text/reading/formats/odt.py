"""This module reads OpenDocument text."""

from xml.etree.ElementTree import Element

from lm_core.base.errors import CorpusError
from lm_core.text.reading.archives import unzip
from lm_core.text.reading.content import Prose
from lm_core.text.reading.formats.xml_trees import attribute, inner_text, parse_xml
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.upload import reporting_damage

_NOT_TEXT = ("annotation", "tracked-changes", "note-citation", "ruby-text", "title", "desc")
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"} | dict.fromkeys(_NOT_TEXT, "")


def read_odt(data: bytes, budget: Budget) -> Prose:
    """Return every paragraph, also in tables and notes, with tracked changes accepted."""
    with reporting_damage("OpenDocument file"):
        parts = unzip(data, budget, r"content\.xml|META-INF/manifest\.xml")
        if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
            raise CorpusError("This document is encrypted. Save a copy without a password.")
        root = parse_xml(parts["content.xml"])
        hidden_styles = {
            attribute(style, "name")
            for style in root.iter("style")
            if any(attribute(properties, "display") == "none" for properties in style)
        }
        paragraphs: list[str] = []

        def substitute(element: Element) -> str | None:
            if attribute(element, "style-name") in hidden_styles:
                return ""
            if element.tag in ("p", "h"):
                # A note's paragraphs lie inside another, and come after it.
                paragraphs.append("")
                place = len(paragraphs) - 1
                paragraphs[place] = inner_text(element, substitute)
                return ""
            return _CHARACTERS.get(element.tag)

        inner_text(root, substitute)
    return Prose.of_paragraphs(paragraphs)
