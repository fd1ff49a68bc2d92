"""How tokens look on screen: white space is visible, and no text can pass for a marker."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from lm_core.base.arrays import Ints
from lm_core.tokens.stream import FIRST_TOKEN, Stream

MARKER_LABELS = ("⟨s⟩", "⟨unk⟩", "⟨/s⟩")
_SPACES = {" ": "␣", "\t": "⇥", "\n": "↵"}
_INVISIBLE = regex.compile(r"[\p{Z}\p{Cc}]|^[\p{Cf}\p{Variation_Selector}]")
_MAY_NEED_A_LABEL = r"[\p{Z}\p{Cc}]|^[\p{Cf}\p{M}⟨␣⇥↵]"


def label(token: str) -> str:
    """The label of a token of text."""
    if token in (*MARKER_LABELS, *_SPACES.values()):
        return f"“{token}”"
    shown = _INVISIBLE.sub(lambda found: _SPACES.get(found[0], f"U+{ord(found[0]):04X}"), token)
    return f"◌{shown}" if regex.match(r"\p{M}", shown) else shown


def labels(stream: Stream, ids: Ints) -> pa.Array:
    """The label of each id of the stream."""
    tokens, is_marker = stream.spellings.take(ids), ids < FIRST_TOKEN
    special = is_marker | np.asarray(pc.match_substring_regex(tokens, _MAY_NEED_A_LABEL))
    shown = [
        MARKER_LABELS[id_] if id_ < FIRST_TOKEN else label(token)
        for id_, token in zip(ids[special], tokens.filter(special).to_pylist(), strict=True)
    ]
    return pc.replace_with_mask(tokens, special, pa.array(shown, tokens.type))


def ngram_label(stream: Stream, ids: Ints) -> str:
    return " ".join(labels(stream, ids).to_pylist())
