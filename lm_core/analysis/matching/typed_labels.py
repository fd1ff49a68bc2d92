"""Tokens are read as the screen shows them, so that what is copied from a table can be found."""

import re

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.models import LanguageModel
from lm_core.tokens.bpe.spelling import LOOSE_BYTE
from lm_core.tokens.labels import SPACE_LABELS
from lm_core.tokens.markers import FIRST_TOKEN, MARKER_LABELS, MARKER_SPELLINGS, UNKNOWN

_SPACES = {label: space for space, label in SPACE_LABELS.items()}
_QUOTED = {f"“{label}”": label for label in (*MARKER_LABELS, *_SPACES)}
_ONLY_IN_LABELS = re.compile(
    "|".join([*_SPACES, *MARKER_LABELS, LOOSE_BYTE, "◌", r"U\+[0-9A-F]{4}"])
)


def typed_tokens(model: LanguageModel, text: str) -> list[str | int]:
    """Return the tokens of a search, with text as strings and markers as their ids."""
    if model.tokenizer.has_merges and _ONLY_IN_LABELS.search(text):
        return _subwords_labelled(model, text)
    special: dict[str, str | int] = {**_QUOTED, **_SPACES}
    special |= {label: marker for marker, label in enumerate(MARKER_LABELS)}
    if re.search("</?s>", text) and not model.trained_on_marker_spellings():
        lacking = np.flatnonzero(model.vocabulary.find(MARKER_SPELLINGS) == UNKNOWN).tolist()
        special |= {MARKER_SPELLINGS[marker]: marker for marker in lacking}
    pieces = re.split(f"({'|'.join(map(re.escape, special))})", text)
    tokens: list[str | int] = []
    for piece in pieces:
        if piece in special:
            tokens.append(special[piece])
        else:
            # Where a space is written ␣, as in the tables, plain ones only separate.
            own = model.tokenizer.tokenize(piece)
            tokens += own if len(pieces) == 1 else [token for token in own if token != " "]
    return tokens


def _subwords_labelled(model: LanguageModel, text: str) -> list[str | int]:
    """Read token labels with spaces between them. What is no label is cut like any text."""
    spellings = model.vocabulary.spellings
    labels = model.vocabulary.labels(np.arange(len(spellings)))
    tokens: list[str | int] = []
    for label in text.split():
        if (found := labels.index(label).as_py()) < 0:
            tokens += model.tokenizer.tokenize(label.translate(str.maketrans(_SPACES)))
        else:
            tokens.append(found if found < FIRST_TOKEN else spellings[found].as_py())
    return tokens


def typed_ids(model: LanguageModel, text: str) -> Ints:
    """Return the ids of a search's tokens, before any cut-off."""
    tokens = typed_tokens(model, text)
    found = iter(model.vocabulary.find([token for token in tokens if isinstance(token, str)]))
    return np.array([next(found) if isinstance(token, str) else token for token in tokens], int)
