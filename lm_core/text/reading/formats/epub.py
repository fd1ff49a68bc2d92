"""This module reads EPUB books."""

import posixpath
from dataclasses import replace
from urllib.parse import unquote

from lm_core.base.errors import CorpusError
from lm_core.text.reading.archives import unzip
from lm_core.text.reading.content import Prose
from lm_core.text.reading.decoding import to_utf8
from lm_core.text.reading.formats.web_pages import read_html
from lm_core.text.reading.formats.xml_trees import parse_xml
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.upload import reporting_damage


def read_epub(data: bytes, budget: Budget) -> Prose:
    """Return the chapters, in reading order."""
    with reporting_damage("EPUB book"):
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
