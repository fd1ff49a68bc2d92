"""EPUB books, OpenDocument text and RTF."""

import posixpath
import re
from dataclasses import replace
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from lm_core.base.errors import CorpusError
from lm_core.text.reading.archives import unzip
from lm_core.text.reading.content import Prose
from lm_core.text.reading.decoding import paired, to_utf8
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.upload import parsing
from lm_core.text.reading.web_pages import read_html
from lm_core.text.reading.xml_trees import attribute, inner_text, parse_xml

_ODT_NOT_TEXT = ("annotation", "tracked-changes", "note-citation", "ruby-text", "title", "desc")
_ODT_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"} | dict.fromkeys(_ODT_NOT_TEXT, "")


def read_epub(data: bytes, budget: Budget) -> Prose:
    """The chapters, in reading order."""
    with parsing("EPUB book"):
        parts = unzip(data, budget, r"(?i)(?!.*\.(jpe?g|png|gif|webp|[ot]tf|woff2?|mp[34])$).*")
        container = parse_xml(parts["META-INF/container.xml"])
        package = next(container.iter("rootfile")).attrib["full-path"]
        book = parse_xml(parts[package])
        files = {item.get("id"): unquote(item.attrib["href"]) for item in book.iter("item")}
        names = [
            posixpath.normpath(posixpath.join(posixpath.dirname(package), files[id_]))
            for id_ in dict.fromkeys(item.get("idref") for item in book.iter("itemref"))
        ]
        locked = unquote(parts.get("META-INF/encryption.xml", b""))
        if any(name in locked for name in names):
            raise CorpusError("This book is locked (DRM), so it cannot be read. Choose another.")
        chapters = [read_html(to_utf8(parts[name], None)[0]) for name in names if name in parts]
    texts = ("".join(chapter.lines.to_pylist()) for chapter in chapters)
    return replace(Prose.of_paragraphs(texts), is_markup=True)


def read_odt(data: bytes, budget: Budget) -> Prose:
    """Every paragraph, also in tables and notes, with tracked changes accepted."""
    with parsing("OpenDocument file"):
        parts = unzip(data, budget, r"content\.xml|META-INF/manifest\.xml")
        if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
            raise CorpusError("This document is encrypted. Save a copy without a password.")
        root = parse_xml(parts["content.xml"])
        hiding = {
            attribute(style, "name")
            for style in root.iter("style")
            if any(attribute(properties, "display") == "none" for properties in style)
        }
        paragraphs: list[str] = []

        def stand_in(element: Element) -> str | None:
            if attribute(element, "style-name") in hiding:
                return ""
            if element.tag in ("p", "h"):
                # A note's paragraphs lie inside another, and come after it.
                paragraphs.append("")
                place = len(paragraphs) - 1
                paragraphs[place] = inner_text(element, stand_in)
                return ""
            return _ODT_CHARACTERS.get(element.tag)

        inner_text(root, stand_in)
    return Prose.of_paragraphs(paragraphs)


def read_rtf(data: bytes) -> Prose:
    from striprtf.striprtf import rtf_to_text

    # striprtf would show hidden text and links' addresses, and join a table's cells with bars.
    source = re.sub(r"\{(?:\\[a-z]+-?\d* ?)*?\\v\b[^{}]*\}", "", data.decode("cp1252", "replace"))
    source = re.sub(r"(?<!\\)\\(?:cell|par)\b", r"\\par\\par", source)
    source = re.sub(r"(fldinst\W*)HYPERLINK", r"\1", source)
    with parsing("RTF document"):
        return Prose.of_paragraphs([paired(rtf_to_text(source, errors="replace"))])
