"""This module reads HTML and XHTML pages."""

import html
import re
from contextlib import suppress
from typing import Any

from lm_core.text.reading.arrow_strings import split_lines
from lm_core.text.reading.cleaning import BLOCK_TAGS
from lm_core.text.reading.content import Prose
from lm_core.text.reading.limits import MAX_OPEN_TAGS, check_count

_NOT_TEXT = "script, style, template, noscript, nav, svg, iframe, rt, rp, dialog:not([open])"
_CONTAINER = re.compile(rb"(?i)<(/?)(?:div|span|section|blockquote|ul|ol|table)\b")
# XHTML can close any element with a slash. HTML would take the rest of the page as its content.
_SELF_CLOSED = re.compile(rb"(?i)<(?!br\b)([a-z][\w:-]*+)((?:\s[^<>]*[\s\"'])?|\s)/>")
_SHOWING = re.compile(r"(?i)(?<![\w-])(?:display|visibility)\s*:\s*([\w-]+)")
_CDATA = re.compile(rb"(?s)<!\[CDATA\[(.*?)(?:\]\]>|\Z)")
# Comments, and rules for printers or narrow screens.
_NOT_ALWAYS_IN_FORCE = re.compile(
    r"(?s)/\*.*?(?:\*/|\Z)|@[^{};@]*+(?:;|\{(?:[^{}]++|\{[^{}]*+\})*+\})"
)
_MOST_STYLE_RULES = 500
# Line breaks in HTML source mean nothing, so the real ones are marked with other characters.
_PARAGRAPH_MARK, _LINE_MARK = "\u2029", "\u2028"


def read_html(data: bytes) -> Prose:
    """Return the text that a browser shows, with a paragraph for each block."""
    from selectolax.lexbor import LexborHTMLParser

    data = _SELF_CLOSED.sub(rb"<\1\2></\1>", data)
    data = _CDATA.sub(lambda section: html.escape(section[1].decode()).encode(), data)
    check_depth(data)
    page = LexborHTMLParser(data)
    _mark_hidden(page)
    hidden = page.css(f"{_NOT_TEXT}, body [hidden]")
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
    return Prose(split_lines(text.encode()), removed, is_markup=True)


def check_depth(data: bytes) -> None:
    """Refuse too many unclosed tags, as the parser's time grows with the square of the depth."""
    depth = sum(-1 if closing else 1 for closing in _CONTAINER.findall(data))
    check_count(depth, MAX_OPEN_TAGS, "HTML tags that are never closed")


def _mark_hidden(page: Any) -> None:
    """Give `hidden` to what the page's own styles hide. The last rule for an element wins."""
    from selectolax.lexbor import SelectolaxError

    sheets = " ".join(node.text() for node in page.css("style:not([media*=print])"))
    sheets = _NOT_ALWAYS_IN_FORCE.sub("", sheets)
    rules = [rule.partition("{")[::2] for rule in sheets.split("}") if _SHOWING.search(rule)]
    styled = []
    for selector, style in rules[:_MOST_STYLE_RULES]:
        with suppress(SelectolaxError):  # such as `::before`, which selects no element
            styled += [(node, style) for node in page.css(selector)]
    styled += [(node, node.attributes["style"] or "") for node in page.css("[style]")]
    hides = {}
    for node, style in styled:
        if values := {value.lower() for value in _SHOWING.findall(style)}:
            hides[node.mem_id] = node, bool(values & {"none", "hidden", "collapse"})
    for node, is_hidden in hides.values():
        if is_hidden:
            node.attrs["hidden"] = ""
