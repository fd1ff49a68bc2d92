"""Telling a file's format, by its first bytes and then by its name."""

import re
from contextlib import suppress
from dataclasses import dataclass

from lm_core.base.errors import CorpusError
from lm_core.text.reading.archives import zip_format
from lm_core.text.reading.content import Prose, Rows
from lm_core.text.reading.decoding import to_utf8
from lm_core.text.reading.delimited import read_delimited, read_if_delimited
from lm_core.text.reading.limits import Budget
from lm_core.text.reading.options import Options
from lm_core.text.reading.pdf import read_pdf
from lm_core.text.reading.records import InvalidJsonError, read_json
from lm_core.text.reading.scanning import split_lines
from lm_core.text.reading.spreadsheets import read_workbook
from lm_core.text.reading.upload import Upload
from lm_core.text.reading.web_pages import read_html
from lm_core.text.reading.word import read_word

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_HTML_START = re.compile(
    rb"(?is)\s*+(<\?xml[^>]*+>\s*+)?(<!--.{0,500}?-->\s*+)?<(!doctype html|html\b)"
)
_JSON_START = re.compile(rb'\s*+([\[{]\s*+){1,2}"')


@dataclass(frozen=True)
class Parsed:
    format: str
    content: Prose | Rows
    encoding: str | None = None


def parse(file: Upload, options: Options, budget: Budget) -> Parsed:
    data = file.data
    packed = zip_format(data)
    if packed == "docx":
        return Parsed("Word", read_word(data, budget))
    if packed == "xlsx":
        return Parsed("Excel", read_workbook(data, options.column, budget))
    if data.startswith(b"%PDF-") or (file.suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return Parsed("PDF", read_pdf(data, options.clean, budget))
    if data.startswith(_OFFICE_CONTAINER):
        raise CorpusError(
            "This is an encrypted Office file, or one in the old .doc or .xls format. "
            "Save it as .docx or .xlsx, without a password."
        )
    if packed or data.startswith(b"{\\rtf"):
        raise CorpusError("This kind of document cannot be read. Save it as .docx, .xlsx or .txt.")
    if data and file.suffix in {".docx", ".xlsx", ".pdf", ".zip"}:
        raise CorpusError(
            f"This is damaged, or not a real {file.suffix} file. Save it again, or rename it."
        )
    text, encoding = to_utf8(data, options.encoding)
    return Parsed(*_parse_text(text, file.suffix, options.column), encoding)


def _parse_text(data: bytes, suffix: str, column: str | None) -> tuple[str, Prose | Rows]:
    if suffix in {".html", ".htm", ".xhtml"} or _HTML_START.match(data):
        return "HTML", read_html(data)
    if suffix in {".json", ".jsonl", ".ndjson"}:
        return "JSON", read_json(_unfenced(data), column)
    if suffix in {".csv", ".tsv", ".tab"}:
        return "table", read_delimited(_unfenced(data), column)
    if _JSON_START.match(data):
        with suppress(InvalidJsonError):
            return "JSON", read_json(data, column)
    if rows := read_if_delimited(data, column):
        return "table", rows
    return "text", Prose(split_lines(data))


def _unfenced(data: bytes) -> bytes:
    """Data copied from a chat or a README comes inside a Markdown code fence."""
    fenced = re.fullmatch(rb"(?s)```\w*\n(.*\n)```\s*", data)
    return fenced[1] if fenced else data
