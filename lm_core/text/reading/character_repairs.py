"""This module repairs characters and codes that make one word look like two different ones."""

from collections.abc import Callable
from operator import attrgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lm_core.base.formatting import counted
from lm_core.text.reading.arrow_strings import (
    contains_byte,
    flags,
    matches,
    matches_among,
    replaced,
    strings,
)
from lm_core.text.reading.cleaning import Cleaned

_Repair = Callable[[pa.Array], pa.Array]


def _by_ftfy(fix: str) -> _Repair:
    def repair(texts: pa.Array) -> pa.Array:
        import ftfy

        return strings(map(attrgetter(fix)(ftfy), texts.to_pylist()))

    return repair


def _replacing(pattern: str, replacement: str) -> tuple[str, _Repair]:
    return pattern, lambda texts: pc.replace_substring_regex(texts, pattern, replacement)


_ENTITIES = "HTML entities such as &amp;"
# In order: what is found, the pattern that finds it, and its repair. The joiners U+200C and U+200D
# are not here, since Persian, Indic scripts and emoji need them.
_REPAIRS: dict[str, tuple[str, _Repair]] = {
    _ENTITIES: (r"&#?\w+;", _by_ftfy("fixes.unescape_html")),
    "colour codes": (r"\x1b\[", _by_ftfy("fixes.remove_terminal_escapes")),
    "twice-encoded letters": (
        r"[ÂÃÐÑ][\x80-\xbf]|[â-ô][\x80-\xbf]{2}|â€",
        _by_ftfy("fix_encoding"),
    ),
    "Windows punctuation misread as Latin-1": (r"[\x80-\x9f]", _by_ftfy("fixes.fix_c1_controls")),
    "ligatures": (r"[ĲĳǄ-ǌﬀ-ﬆ]", _by_ftfy("fixes.fix_latin_ligatures")),
    "no-break spaces": _replacing("[\xa0\u2007\u202f]", " "),
    "soft line breaks": _replacing("[\v\u2028]", " "),
    "invisible characters": _replacing(
        r"[\xad\x00-\x08\x0e-\x1f\x7f"
        "\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufffc]",
        "",
    ),
}


def repair_characters(texts: pa.Array, entities: bool = True) -> Cleaned:
    """Return the texts with every repair. Nearly all need none, and are passed over quickly."""
    repairs = {name: repair for name, repair in _REPAIRS.items() if entities or name != _ENTITIES}
    suspects = contains_byte(texts, _is_suspect) | ~flags(pc.string_is_ascii(texts))
    rows = matches_among(texts, "|".join(pattern for pattern, _ in repairs.values()), suspects)
    if not rows.any():
        return texts, ()
    repaired, notes = texts.filter(rows), []
    for name, (pattern, repair) in repairs.items():
        if (found := matches(repaired, pattern)).any():
            before = repaired.filter(found)
            after = repair(before)
            repaired = replaced(repaired, found, after)
            if changed := pc.not_equal(before, after).true_count:
                notes.append(f"{name} (in {counted(changed, 'line')})")
    return replaced(texts, rows, repaired), tuple(notes)


def _is_suspect(block: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Flag ampersands, and control characters other than tabs and line breaks."""
    return np.asarray((block == ord("&")) | ((block < 32) & (block - 9 > 1)) | (block == 127))
