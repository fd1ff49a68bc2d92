"""This module tells a file's format by its first bytes and then by its name, and parses it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lm_core.base.errors import CorpusError
from lm_core.text.reading.archives import zip_format
from lm_core.text.reading.arrow_strings import split_lines
from lm_core.text.reading.content import NoTextError, Prose, Rows
from lm_core.text.reading.decoding import to_utf8
from lm_core.text.reading.formats import chats, conllu, subtitles
from lm_core.text.reading.formats.docx import read_word
from lm_core.text.reading.formats.epub import read_epub
from lm_core.text.reading.formats.json_records import InvalidJsonError, read_json
from lm_core.text.reading.formats.odt import read_odt
from lm_core.text.reading.formats.pdf import read_pdf
from lm_core.text.reading.formats.rtf import read_rtf
from lm_core.text.reading.formats.web_pages import read_html
from lm_core.text.reading.formats.xml_documents import read_xml
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.options import Options
from lm_core.text.reading.tables.csv_dialects import is_delimited, read_delimited
from lm_core.text.reading.tables.excel import read_workbook
from lm_core.text.reading.upload import Upload

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_MEDIA = r"\.(jpe?g|png|gif|webp|heic|bmp|tiff?|mp[34]|m4a|opus|ogg|wav|mov|vcf)$"
_PAGE_PARTS = r"_files/.*\.(js|css|download)$"  # what a browser saves beside a web page
_PACKED_PROSE = {"Word": read_word, "EPUB": read_epub, "OpenDocument": read_odt}


def _read_plain(data: bytes, options: Options) -> Prose:
    # A soft hyphen ends a line only in the middle of a word.
    return Prose(split_lines(data.replace("\xad\n".encode(), b"") if options.clean else data))


# A reader for each of the options' FORMATS.
_READERS: dict[str, Callable[[bytes, Options], Prose | Rows]] = {
    "text": _read_plain,
    "table": read_delimited,
    "JSON": read_json,
    "HTML": lambda data, _: chats.read_telegram_page(data) or read_html(data),
    "XML": read_xml,
    "subtitles": lambda data, _: subtitles.read_subtitles(data),
    "CoNLL-U": lambda data, _: conllu.read_treebank(data),
    "WhatsApp": lambda data, _: chats.read_whatsapp(data),
}
_SUFFIXES = {
    "HTML": ".html .htm .xhtml",
    "JSON": ".json .jsonl .ndjson",
    "table": ".csv .tsv .tab",
    "XML": ".xml .tei .svg",
    "subtitles": ".srt .vtt",
    "CoNLL-U": ".conllu",
}
_PROLOGUE = r"(?:(?:<\?xml[^>]*+>|<!--.*?-->)\s*+)*+"
_OPENINGS = {
    "HTML": rf"(?is){_PROLOGUE}<(?:!doctype html|html\b)",
    "XML": rf"(?s)<\?xml |{_PROLOGUE}<(?:!DOCTYPE )?(?:TEI|svg)\b",
    "subtitles": rf"WEBVTT\b|(?:\d+ *\n)?{subtitles.TIMING}",
    "CoNLL-U": rf"(?m)(?:#.*\n)*1(?:-\d)?(?:\t[^\t\n]*){{9}}\n(?:{conllu.TREEBANK_WORD}\n)*$",
    "WhatsApp": chats.WHATSAPP_OPENING,
    "JSON": r'(?:[\[{]\s*+){1,2}"',
}
_OPENING_BYTES = 20_000


@dataclass(frozen=True)
class Parsed:
    format: str
    content: Prose | Rows
    encoding: str | None = None


def parse(file: Upload, options: Options, budget: Budget) -> Parsed:
    data = file.data
    packed = zip_format(data)
    if packed in _PACKED_PROSE:
        return Parsed(packed, _PACKED_PROSE[packed](data, budget))
    if packed == "Excel":
        return Parsed(packed, read_workbook(data, options, budget))
    if data.startswith(b"%PDF-") or (file.suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return Parsed("PDF", read_pdf(data, options.clean, budget))
    if data.startswith(b"{\\rtf"):
        return Parsed("RTF", read_rtf(data))
    if data.startswith(_OFFICE_CONTAINER):
        raise CorpusError(
            "This is an encrypted Office file, or one in the old .doc or .xls format. "
            "Save it as .docx or .xlsx, without a password."
        )
    if packed:
        raise CorpusError("This kind of document cannot be read. Save it as .docx, .xlsx or .txt.")
    if data and file.suffix in {".docx", ".xlsx", ".pdf", ".zip", ".epub", ".odt"}:
        raise CorpusError(
            f"This is damaged, or not a real {file.suffix} file. Save it again, or rename it."
        )
    if re.search(f"{_MEDIA}|{_PAGE_PARTS}", file.name.lower()):
        raise NoTextError("This is a picture, a sound or the like. Save its words as .txt.")
    text, encoding = to_utf8(data, options.encoding)
    return Parsed(*_parse_text(text, file.suffix, options), encoding)


def _parse_text(data: bytes, suffix: str, options: Options) -> tuple[str, Prose | Rows]:
    content = _unfenced(data)
    opening = content[:_OPENING_BYTES].decode(errors="ignore").lstrip()
    seen = next((name for name, start in _OPENINGS.items() if re.match(start, opening)), None)
    named = next((name for name, ends in _SUFFIXES.items() if suffix in ends.split()), None)
    # Web pages are often saved under another format's name.
    name = options.format or (seen if seen == "HTML" else named or seen)
    if not opening and not data.strip():
        name = "text"
    elif name is None:
        is_table = options.separator or options.header or is_delimited(data, options)
        name = "table" if is_table else "text"
    try:
        return name, _READERS[name](data if name == "text" else content, options)
    except InvalidJsonError:
        if options.format or named:
            raise
        name = "table" if is_delimited(data, options) else "text"
        return name, _READERS[name](data, options)


def _unfenced(data: bytes) -> bytes:
    """Remove the Markdown code fence around data that was copied from a chat or a README."""
    fenced = re.fullmatch(rb"(?s)```\w*\n(.*\n)```\s*", data)
    return fenced[1] if fenced else data
