"""This package turns files, as people really save them, into a corpus."""

from lm_core.text.reading.cleaning import without_markers
from lm_core.text.reading.limits import MAX_TEXT_BYTES
from lm_core.text.reading.options import ENCODINGS, FORMATS, LANGUAGES, SEPARATORS, UNITS
from lm_core.text.reading.reader import read_corpus
from lm_core.text.reading.segmentation import typed_texts
from lm_core.text.reading.upload import Upload

__all__ = [
    "ENCODINGS",
    "FORMATS",
    "LANGUAGES",
    "MAX_TEXT_BYTES",
    "SEPARATORS",
    "UNITS",
    "Upload",
    "read_corpus",
    "typed_texts",
    "without_markers",
]
