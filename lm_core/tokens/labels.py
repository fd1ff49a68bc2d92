"""This module labels tokens for the screen: white space shows, and no text passes for a marker."""

import pyarrow as pa
import pyarrow.compute as pc
import regex

from lm_core.tokens.markers import MARKER_LABELS

SPACE_LABELS = {" ": "␣", "\t": "⇥", "\n": "↵"}
_INVISIBLE = regex.compile(r"[\p{Z}\p{Cc}]|^[\p{Cf}\p{Variation_Selector}]")
_MAY_NEED_A_LABEL = r"[\p{Z}\p{Cc}]|^[\p{Cf}\p{M}⟨␣⇥↵]"


def visible(tokens: pa.Array) -> pa.Array:
    special = pc.match_substring_regex(tokens, _MAY_NEED_A_LABEL)
    shown = pa.array(map(_label, tokens.filter(special).to_pylist()), tokens.type)
    return pc.replace_with_mask(tokens, special, shown)


def _label(token: str) -> str:
    if token in (*MARKER_LABELS, *SPACE_LABELS.values()):
        return f"“{token}”"
    shown = _INVISIBLE.sub(
        lambda found: SPACE_LABELS.get(found[0], f"U+{ord(found[0]):04X}"), token
    )
    return f"◌{shown}" if regex.match(r"\p{M}", shown) else shown
