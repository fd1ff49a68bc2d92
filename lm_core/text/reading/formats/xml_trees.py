"""This module parses XML trees for the readers of all XML formats."""

from collections.abc import Callable
from html.entities import entitydefs
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from lm_core.text.reading.limits import MAX_XML_ELEMENTS, Budget, check_count


class _LimitedBuilder(TreeBuilder):
    """This builder enforces the limits, since entities can make a tree far larger than its file."""

    def __init__(self) -> None:
        super().__init__()
        self.budget, self.elements = Budget(), 0

    def start(self, tag: Any, attrs: Any, /) -> Element:
        self.elements += 1
        check_count(self.elements, MAX_XML_ELEMENTS, "XML elements")
        self.budget.spend(sum(map(len, attrs.values())))
        return super().start(local_name(tag), attrs)

    def end(self, tag: str, /) -> Element:
        return super().end(local_name(tag))

    def data(self, data: str, /) -> None:
        self.budget.spend(len(data))
        super().data(data)


def parse_xml(data: bytes, encoding: str | None = None) -> Element:
    """Return the tree, with tags that have no namespace."""
    parser = XMLParser(target=_LimitedBuilder(), encoding=encoding)
    parser.entity.update(entitydefs)  # such as &mdash;, which outside DTDs usually define
    parser.feed(data)
    return parser.close()


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if local_name(key) == name), "")


def inner_text(element: Element, substitute: Callable[[Element], str | None]) -> str:
    """Return all text inside the element.

    `substitute` returns the text to use in place of an inner element, or None to keep its own.
    """
    pieces = [element.text or ""]
    for child in element:
        other = substitute(child)
        pieces += [inner_text(child, substitute) if other is None else other, child.tail or ""]
    return "".join(pieces)
