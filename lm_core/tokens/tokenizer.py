"""What every tokenizer does: learn from training text, cut texts, find tokens and name them."""

import unicodedata
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints, offsets_of
from lm_core.base.strings import lowercased, non_space_places, places_before_composing
from lm_core.tokens.labels import visible


class Cut(NamedTuple):
    """Text `i` is the tokens `distinct[codes[offsets[i]:offsets[i + 1]]]`.

    "a b" and "b b c" are distinct = a b c, codes = 0 1 1 1 2, and offsets = 0 2 5.
    """

    distinct: pa.LargeStringArray
    codes: Ints
    offsets: Ints
    # Which tokens touch the one before, if that varies. Samples learn their spacing from it.
    glued: Flags | None = None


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

    def spans(self, text: str) -> tuple[Ints, Ints]:
        """Where each token starts and ends: token `i` was written `text[starts[i]:ends[i]]`."""
        composed = unicodedata.normalize("NFC", text)
        starts, ends = self.locate(pa.array(self.tokenize(text), pa.large_string()), composed)
        if composed == text:
            return starts, ends
        places = places_before_composing(text)
        return places[starts], places[ends]

    def locate(self, tokens: pa.Array, text: str, start: int = 0) -> tuple[Ints, Ints]:
        """The spans of tokens that are known to follow `start`. It reads no further than it must.

        Override it if a token can be longer or shorter than what it was cut from.
        """
        offsets = offsets_of(pc.utf8_length(tokens).to_numpy())
        if self.keeps_spaces:
            return start + offsets[:-1], start + offsets[1:]
        places = non_space_places(text, start, int(offsets[-1]))
        return places[offsets[:-1]], places[offsets[1:] - 1] + 1

    def labels(self, tokens: pa.Array) -> pa.Array:
        """How these tokens look on screen."""
        return visible(tokens)

    def label(self, token: str) -> str:
        return str(self.labels(pa.array([token], pa.large_string()))[0].as_py())
