"""What every tokenizer does: learn from training text, cut texts, join tokens and name them."""

import unicodedata
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints
from lm_core.base.strings import joined_by_row, lowercased
from lm_core.tokens.labels import visible


class Cut(NamedTuple):
    """Text `i` is the tokens `distinct[codes[offsets[i]:offsets[i + 1]]]`.

    "a b" and "b b c" are distinct = a b c, codes = 0 1 1 1 2, and offsets = 0 2 5.
    """

    distinct: pa.LargeStringArray
    codes: Ints
    offsets: Ints


@dataclass(frozen=True)
class Tokenizer(ABC):
    """Immutable: two that are equal cut every text alike."""

    lowercase: bool = False

    name: ClassVar[str]
    title: ClassVar[str]
    unit: ClassVar[str] = "word"  # what to call a token
    one_token: ClassVar[str]  # what a single token looks like, for someone who must type one
    keeps_spaces: ClassVar[bool] = False  # otherwise white space only separates tokens
    phrase_length: ClassVar[int] = 5  # two texts seldom share this many tokens in a row by chance
    sentence_lengths: ClassVar[tuple[int, int]] = 6, 16  # of a short but whole sentence

    def fit(self, texts: pa.LargeStringArray) -> "Tokenizer":
        """The tokenizer for this training text. One that only follows rules learns nothing."""
        return self

    @abstractmethod
    def split(self, texts: pa.LargeStringArray) -> Cut:
        """The tokens of non-empty texts, without making a Python object for each."""

    def cut(self, texts: pa.LargeStringArray) -> Cut:
        return self.split(lowercased(texts) if self.lowercase else texts)

    def tokenize(self, text: str) -> list[str]:
        """The tokens of a prompt or search term, which may be empty or end in a space."""
        text = unicodedata.normalize("NFC", text if self.keeps_spaces else text.strip())
        if not text:
            return []
        cut = self.cut(pa.array([text], pa.large_string()))
        return list(cut.distinct.take(cut.codes).to_pylist())

    @property
    def separator(self) -> str:
        """What keeps any two tokens apart."""
        return "" if self.keeps_spaces else " "

    def spaces_before(
        self, spellings: pa.Array, ids: Ints, offsets: Ints, earlier_quotes: Ints | int = 0
    ) -> Flags:
        """Which tokens of the texts `ids[offsets[i]:offsets[i + 1]]` print after a space.

        For a fragment, `earlier_quotes` counts the straight quotation marks before it in its text.
        """
        spaced = np.full(len(ids), not self.keeps_spaces)
        spaced[offsets[:-1][offsets[:-1] < len(ids)]] = False
        return spaced

    def join(
        self, spellings: pa.Array, ids: Ints, offsets: Ints, earlier_quotes: Ints | int = 0
    ) -> list[str]:
        """Each of those texts as one string."""
        spaced = self.spaces_before(spellings, ids, offsets, earlier_quotes)
        spaces = pa.array(["", " "], pa.large_string()).take(spaced.view(np.int8))
        texts = pa.LargeListArray.from_arrays(offsets, joined_by_row(spaces, spellings.take(ids)))
        return list(pc.binary_join(texts, pa.scalar("", pa.large_string())).to_pylist())

    def labels(self, tokens: pa.Array) -> pa.Array:
        """How these tokens look on screen."""
        return visible(tokens)

    def label(self, token: str) -> str:
        return str(self.labels(pa.array([token], pa.large_string()))[0].as_py())
