"""This module reads XML as a document, such as a TEI edition, or else as records."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from lm_core.base.errors import CorpusError
from lm_core.text.reading.content import MisreadError, NoTextError, Prose, Rows
from lm_core.text.reading.formats.json_records import read_nested
from lm_core.text.reading.formats.xml_trees import attribute, inner_text, local_name, parse_xml
from lm_core.text.reading.options import Options

_BLOCKS = {"p", "para", "l", "line", "s", "u", "ab"}
# About the text, or a reading that the editor has set aside.
_NOT_TEXT = {"teiheader", "standoff", "note", "speaker", "fw", "figdesc", "del", "rdg"}
_SET_ASIDE = {"sic", "orig", "abbr"}

Turn = tuple[str | None, str]


def read_xml(data: bytes, options: Options) -> Prose | Rows:
    try:
        root = parse_xml(data, "utf-8")
        if root.tag == "svg":
            raise NoTextError("This is a picture (SVG), not text. Save its words as .txt.")
        tags = {element.tag.lower() for element in root.iter()}
        if not tags & {"tei", "tei.2", *_BLOCKS} or options.column is not None:
            return read_nested(_as_record(root), options.column)
        turns = list(_turns(root, None))
    except ParseError as error:
        raise MisreadError(
            f"This is not well-formed XML ({error}). Correct it there, or read it as text."
        ) from error
    except RecursionError as error:
        raise CorpusError("This XML is nested too deeply. Save its text as .txt.") from error
    removed = ("the edition's header and notes",) if tags & (_NOT_TEXT - {"speaker"}) else ()
    if any(speaker for speaker, _ in turns):
        return Rows.of_turns(turns, "passage", removed)
    return replace(Prose.of_paragraphs((text for _, text in turns), removed), is_markup=True)


def _turns(element: Element, speaker: str | None) -> Iterator[Turn]:
    """Yield the outermost elements that hold text of their own, with whoever speaks them."""
    if element.tag.lower() in _NOT_TEXT:
        return
    named = next((_text(child) for child in element if child.tag.lower() == "speaker"), "")
    who = attribute(element, "who").lstrip("#") or attribute(element, "speaker")
    speaker = who or named.rstrip(".:") or speaker
    is_block = element.tag.lower() in _BLOCKS and element.find("s") is None
    if is_block or _has_own_text(element):
        yield speaker, _text(element)
    else:
        for child in element:
            yield from _turns(child, speaker)


def _has_own_text(element: Element) -> bool:
    return any(text and text.strip() for text in (element.text, *(child.tail for child in element)))


def _text(element: Element) -> str:
    return " ".join(inner_text(element, _substitute).split())


def _substitute(element: Element) -> str | None:
    tag = element.tag.lower()
    if tag == "choice":
        return next((_text(child) for child in element if child.tag not in _SET_ASIDE), "")
    if tag in ("lb", "br", "pb"):
        return "" if attribute(element, "break") == "no" else " "
    if tag in _BLOCKS:
        return f" {_text(element)} "
    return "" if tag in _NOT_TEXT else None


def _as_record(element: Element) -> Any:
    """Return the element as JSON would hold it, so that the same rules find the texts in both."""
    fields: dict[str, Any] = {local_name(name): value for name, value in element.items()}
    if _has_own_text(element) or not len(element):
        return fields | {element.tag: _text(element)}
    for child in element:
        fields.setdefault(f"<{child.tag}>", []).append(_as_record(child))
    return fields
