"""HTML pages."""

import re

from lm_core.text.reading.cleaning import BLOCK_TAGS
from lm_core.text.reading.content import Prose
from lm_core.text.reading.limits import MAX_OPEN_TAGS, check_count
from lm_core.text.reading.scanning import split_lines

_NOT_TEXT = "script, style, template, noscript, nav, svg, iframe, rt, rp, [hidden]"
_CONTAINER = re.compile(rb"(?i)<(/?)(?:div|span|section|blockquote|ul|ol|table)\b")
# Line breaks in HTML source mean nothing, so the real ones are marked with other characters.
_PARAGRAPH_MARK, _LINE_MARK = "\u2029", "\u2028"


def read_html(data: bytes) -> Prose:
    """The text that a browser shows, with a paragraph for each block."""
    from selectolax.lexbor import LexborHTMLParser

    # The parser's time grows with the square of the nesting depth.
    depth = sum(-1 if closing else 1 for closing in _CONTAINER.findall(data))
    check_count(depth, MAX_OPEN_TAGS, "HTML tags that are never closed")
    page = LexborHTMLParser(data)
    hidden = page.css(_NOT_TEXT)
    for node in reversed(hidden):
        node.decompose()
    if page.body is None:
        return Prose(split_lines(b""))
    for node in reversed(page.body.css("pre")):
        node.replace_with(_PARAGRAPH_MARK + node.text().replace("\n", _LINE_MARK) + _PARAGRAPH_MARK)
    for node in page.body.css(BLOCK_TAGS.replace("|", ",")):
        node.insert_before(_PARAGRAPH_MARK)
        node.insert_after(_PARAGRAPH_MARK)
    for node in page.body.css("br"):
        node.insert_before(_LINE_MARK)
    text = re.sub(r"[ \t\n\f\xa0]+", " ", page.body.text())
    text = text.replace(_PARAGRAPH_MARK, "\n\n").replace(_LINE_MARK, "\n")
    removed = ("the page's scripts, styles, menus and hidden parts",) if hidden else ()
    return Prose(split_lines(text.encode()), removed)
