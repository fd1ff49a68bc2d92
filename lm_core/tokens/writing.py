"""This module writes a prompt as it was typed, and the tokens drawn after it, as readable text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints, offsets_of
from lm_core.base.strings import joined_by_row, offsets_and_bytes, strings_at
from lm_core.tokens.markers import END, START, UNKNOWN
from lm_core.tokens.spacing import glued_as_in
from lm_core.tokens.tokenizer import Tokenizer
from lm_core.tokens.vocabulary import Vocabulary

UNKNOWN_PLACEHOLDER = "⁇"
GENTLE_ROUNDS = 3


def written(vocabulary: Vocabulary, prompt: str, ids: Ints, offsets: Ints) -> list[str]:
    """Return the prompt followed by `ids[offsets[i]:offsets[i + 1]]`, for each `i`."""
    if len(offsets) == 1:
        return []
    drawn = _joined(_spaced_tokens(vocabulary, prompt, ids, offsets), offsets)
    return [prompt + text for text in drawn.to_pylist()]


def pieces(vocabulary: Vocabulary, prompt: str, ids: Ints) -> list[str]:
    """Return a generated text in pieces: the prompt, then each token with its leading space."""
    ids = np.asarray(ids, np.int64)
    tokens = ids[ids != END]
    drawn = iter(_spaced_tokens(vocabulary, prompt, tokens, offsets_of([len(tokens)])).to_pylist())
    return [prompt, *("" if token == END else next(drawn) for token in ids)]


def _spaced_tokens(vocabulary: Vocabulary, prompt: str, drawn: Ints, offsets: Ints) -> pa.Array:
    training, tokenizer, known = (
        vocabulary.training,
        vocabulary.tokenizer,
        len(vocabulary.spellings),
    )
    typed = pa.array(tokenizer.tokenize(prompt), pa.large_string())
    # The placeholder and the prompt's new tokens get ids after all others.
    placeholder = pa.array([UNKNOWN_PLACEHOLDER], pa.large_string())
    spellings = pa.concat_arrays([vocabulary.spellings, placeholder, typed])
    found = vocabulary.find(typed)
    opening = np.append(START, np.where(found == UNKNOWN, known + 1 + np.arange(len(typed)), found))

    # Each text is START, the prompt and what was drawn. One more START closes the last.
    starts = offsets + np.arange(len(offsets)) * len(opening)
    prompts = starts[:-1, None] + np.arange(len(opening))
    is_drawn = np.ones(starts[-1] + 1, bool)
    is_drawn[prompts] = is_drawn[-1] = False
    ids = np.full(len(is_drawn), START)
    ids[prompts], ids[is_drawn] = opening, np.where(drawn == UNKNOWN, known, drawn)

    glued, first_drawn = np.zeros(len(ids), bool), starts[:-1] + len(opening)
    ends_in_space = prompt[-1:].isspace()
    if training.glued is not None:
        glued = glued_as_in(training, training.glued, spellings, ids)
        token_starts, token_ends = tokenizer.spans(prompt)
        glued[prompts[:, 2:]] = token_starts[1:] == token_ends[:-1]
        glued[first_drawn] &= not ends_in_space
        _keep_apart(tokenizer, spellings, ids, glued, is_drawn)
    if ends_in_space or not len(typed):
        glued[first_drawn] = True  # it needs no space of its own
    spaces = pa.array([tokenizer.separator, ""], pa.large_string())
    tokens = tokenizer.as_text(spellings.take(ids[is_drawn]), offsets)
    return joined_by_row(spaces.take(glued[is_drawn].view(np.int8)), tokens)


def _keep_apart(
    tokenizer: Tokenizer, spellings: pa.Array, ids: Ints, glued: Flags, is_drawn: Flags
) -> None:
    """Clear `glued` until no tokens run together into others, as `3` `.` `14` would."""
    at, rounds = np.flatnonzero(glued | np.roll(glued, -1)), 0
    while len(at):
        lost = _lost(tokenizer, spellings.take(ids[at]), glued[at])
        # One space before the last token of each lost stretch is usually enough.
        before = lost & ~np.roll(lost & glued[at], -1) if rounds < GENTLE_ROUNDS else lost
        after = before & ~(glued[at] & is_drawn[at]) if rounds < GENTLE_ROUNDS else lost
        parted = np.concatenate((at[before], at[after] + 1))
        parted = parted[glued[parted] & is_drawn[parted]]
        runs = np.cumsum(~glued[at])
        at, rounds = at[np.isin(runs, runs[at.searchsorted(parted)])], rounds + 1
        glued[parted] = False


def _lost(tokenizer: Tokenizer, tokens: pa.Array, glued: Flags) -> Flags:
    """Flag the tokens that do not come back if each run of glued ones is cut again."""
    cut = tokenizer.split(_joined(tokens, np.flatnonzero(np.append(~glued, True))))
    edges, _ = offsets_and_bytes(tokens)
    new_edges = offsets_of(pc.binary_length(cut.distinct).to_numpy()[cut.codes])
    at = new_edges.searchsorted(edges)
    is_kept = new_edges.take(at, mode="clip") == edges
    lost: Flags = ~(is_kept[:-1] & is_kept[1:] & (np.diff(at) == 1))
    return lost


def _joined(strings: pa.Array, offsets: Ints) -> pa.Array:
    byte_offsets, data = offsets_and_bytes(strings)
    return strings_at(byte_offsets[offsets], data)
