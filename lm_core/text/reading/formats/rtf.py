"""This module reads RTF documents."""

import re

from lm_core.text.reading.content import Prose
from lm_core.text.reading.decoding import join_surrogates
from lm_core.text.reading.upload import reporting_damage


def read_rtf(data: bytes) -> Prose:
    from striprtf.striprtf import rtf_to_text

    # striprtf would show hidden text and links' addresses, and join a table's cells with bars.
    source = re.sub(r"\{(?:\\[a-z]+-?\d* ?)*?\\v\b[^{}]*\}", "", data.decode("cp1252", "replace"))
    source = re.sub(r"(?<!\\)\\(?:cell|par)\b", r"\\par\\par", source)
    source = re.sub(r"(fldinst\W*)HYPERLINK", r"\1", source)
    with reporting_damage("RTF document"):
        return Prose.of_paragraphs([join_surrogates(rtf_to_text(source, errors="replace"))])
