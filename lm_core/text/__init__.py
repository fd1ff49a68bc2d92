"""This package reads corpora from files, and splits them."""

from lm_core.text.corpus import Corpus, Reading
from lm_core.text.reading import (
    ENCODINGS,
    FORMATS,
    LANGUAGES,
    MAX_TEXT_BYTES,
    SEPARATORS,
    UNITS,
    Upload,
    read_corpus,
    typed_texts,
    without_markers,
)
from lm_core.text.reading.content import MisreadError
from lm_core.text.reading.layout import is_tokenised
from lm_core.text.reading.line_numbers import first_lines
from lm_core.text.reading.options import Options
from lm_core.text.reading.sources import natural_order
from lm_core.text.reading.tables.headers import same_name
from lm_core.text.splitting import (
    SMALLEST_TO_SPLIT,
    Split,
    hold_out_for_tuning,
    sample_if_long,
    shuffled,
    split,
)

__all__ = [
    "ENCODINGS",
    "FORMATS",
    "LANGUAGES",
    "MAX_TEXT_BYTES",
    "SEPARATORS",
    "SMALLEST_TO_SPLIT",
    "UNITS",
    "Corpus",
    "MisreadError",
    "Options",
    "Reading",
    "Split",
    "Upload",
    "first_lines",
    "hold_out_for_tuning",
    "is_tokenised",
    "natural_order",
    "read_corpus",
    "same_name",
    "sample_if_long",
    "shuffled",
    "split",
    "typed_texts",
    "without_markers",
]
