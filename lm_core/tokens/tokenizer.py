"""Every tokenizer learns from training text, cuts texts, and locates and labels tokens."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lm_core.base.arrays import Flags, Ints, offsets_of
from lm_core.base.strings import lowercased, non_space_places, places_before_composing
from lm_core.base.threads import Progress, no_progress
from lm_core.text.corpus import Corpus
from lm_core.tokens.labels import visible


class Cut(NamedTuple):
    """A cut holds tokenized texts: text `i` is `distinct[codes[offsets[i]:offsets[i + 1]]]`.

    "a b" and "b b c" are distinct = a b c, codes = 0 1 1 1 2, and offsets = 0 2 5.
    """

    distinct: pa.LargeStringArray
    codes: Ints
    offsets: Ints
    # Which tokens touch the one before, if that varies. Samples learn their spacing from it.
    glued: Flags | None = None


@dataclass(frozen=True)
class Tokenizer(ABC):
    """A tokenizer is immutable, and two that are equal cut every text alike."""

    lowercase: bool = False

    name: ClassVar[str]
    title: ClassVar[str]
    unit: ClassVar[str] = "word"  # what to call a token
    keeps_spaces: ClassVar[bool] = False  # otherwise white space only separates tokens
    is_closed: ClassVar[bool] = False  # it knows every token there is: no cut-off, no choice of V
    has_merges: ClassVar[bool] = False  # whether the setting `merges` applies
    phrase_length: ClassVar[int] = 5  # two texts seldom share this many tokens in a row by chance
    sentence_lengths: ClassVar[tuple[int, int]] = 6, 16  # of a short but whole sentence

    @classmethod
    def chosen(cls, lowercase: bool, merges: int) -> Tokenizer:
        """Make the tokenizer from those of a model's settings that apply to it."""
        return cls(lowercase)

    def fit(self, corpus: Corpus, progress: Progress = no_progress) -> Tokenizer:
        """Return the tokenizer for this training text.

        One that only follows rules learns nothing.
        """
        return self

    def notes(self, asked: Tokenizer) -> list[str]:
        """Return notes on how fitting fell short of the tokenizer that was asked for."""
        return []

    def describe(self) -> str:
        """Return the words that stand before `bigram` in a model's name."""
        return self.unit.capitalize()

    @property
    def all_tokens(self) -> pa.LargeStringArray:
        """Return the tokens that are known whatever their count, if the vocabulary is closed."""
        return pa.array([], pa.large_string())

    @property
    def spells_exactly(self) -> bool:
        """Say whether joining a text's tokens always gives that text back."""
        return self.keeps_spaces and not self.lowercase

    @abstractmethod
    def split(self, texts: pa.LargeStringArray) -> Cut:
        """Return the tokens of non-empty texts, without making a Python object for each."""

    def cut(self, texts: pa.LargeStringArray) -> Cut:
        return self.split(lowercased(texts) if self.lowercase else texts)

    def tokenize(self, text: str) -> list[str]:
        """Return the tokens of a prompt or search term, which may be empty or end in a space."""
        text = unicodedata.normalize("NFC", text if self.keeps_spaces else text.strip())
        if not text:
            return []
        cut = self.cut(pa.array([text], pa.large_string()))
        return list(cut.distinct.take(cut.codes).to_pylist())

    def as_text(self, tokens: pa.Array, offsets: Ints) -> pa.Array:
        """Return what each token adds to its text.

        Text `i` is `tokens[offsets[i]:offsets[i + 1]]`.
        """
        return tokens

    def join(self, tokens: Sequence[str]) -> str:
        """Return the tokens as one text."""
        parts = self.as_text(pa.array(tokens, pa.large_string()), offsets_of([len(tokens)]))
        return self.separator.join(parts.to_pylist())

    @property
    def separator(self) -> str:
        """Return the string that keeps any two tokens apart."""
        return "" if self.keeps_spaces else " "

    def spans(self, text: str) -> tuple[Ints, Ints]:
        """Return the tokens' starts and ends: token `i` was written `text[starts[i]:ends[i]]`."""
        composed = unicodedata.normalize("NFC", text)
        starts, ends = self.locate(pa.array(self.tokenize(text), pa.large_string()), composed)
        if composed == text:
            return starts, ends
        places = places_before_composing(text)
        return places[starts], places[ends]

    def locate(self, tokens: pa.Array, text: str, start: int = 0) -> tuple[Ints, Ints]:
        """Return the spans of tokens known to follow `start`, reading no further than needed.

        Override it if a token can be longer or shorter than what it was cut from.
        """
        offsets = offsets_of(pc.utf8_length(tokens).to_numpy())
        if self.keeps_spaces:
            return start + offsets[:-1], start + offsets[1:]
        places = non_space_places(text, start, int(offsets[-1]))
        return places[offsets[:-1]], places[offsets[1:] - 1] + 1

    def labels(self, tokens: pa.Array) -> pa.Array:
        """Return how these tokens look on screen."""
        return visible(tokens)

    def label(self, token: str) -> str:
        return str(self.labels(pa.array([token], pa.large_string()))[0].as_py())
