"""This module loads the byte-level BPE of a pretrained model from its `tokenizer.json`."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lm_core.base.arrays import Ints, offsets_of
from lm_core.base.errors import CorpusError, SettingsError, check_text
from lm_core.tokens.bpe.spelling import spelt
from lm_core.tokens.byte_pairs import Subwords
from lm_core.tokens.tokenizer import Cut

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

# The file writes a printable byte as itself, and the others as the characters from U+0100 on.
_PRINTABLE = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
_BYTE_OF = dict(enumerate(sorted(set(range(256)) - _PRINTABLE), 256))


@dataclass(frozen=True, kw_only=True)
class PretrainedTokenizer(Subwords):
    """This is a pretrained model's tokenizer. A token's place in `all_tokens` is the model's id."""

    digest: str
    compiled: CompiledTokenizer = field(compare=False, repr=False)
    spellings: pa.LargeStringArray = field(compare=False, repr=False)
    missing_bytes: frozenset[int] = field(compare=False, repr=False)  # that have no token

    name = "pretrained"
    title = "The model's own subwords"

    @classmethod
    def of(cls, definition: bytes) -> PretrainedTokenizer:
        import tokenizers

        try:
            plain = json.loads(definition)
            _check_spells_exactly(plain)
            compiled = tokenizers.Tokenizer.from_str(definition.decode()).compile()
            tokens = _bytes_by_id(compiled.get_vocab(), compiled.added_tokens)
        except SettingsError:
            raise
        except Exception as error:  # the library raises nothing narrower
            raise CorpusError(
                "The model's tokenizer.json is damaged. Get a new copy of the model."
            ) from error
        spellings = pa.array(map(spelt, tokens), pa.large_string())
        if len(spellings.unique()) < len(spellings):
            raise _refusal("has two tokens with one spelling")
        return cls(
            digest=hashlib.sha256(definition).hexdigest(),
            compiled=compiled,
            spellings=spellings,
            missing_bytes=frozenset(range(256)) - {token[0] for token in tokens if len(token) == 1},
        )

    @property
    def all_tokens(self) -> pa.LargeStringArray:
        return self.spellings

    def describe(self) -> str:
        return f"{len(self.spellings):,}-token BPE"

    def split(self, texts: pa.LargeStringArray) -> Cut:
        encoded = self._encode(texts.to_pylist(), special=False)
        distinct, codes = np.unique(np.fromiter(chain(*encoded), np.int64), return_inverse=True)
        return Cut(self.spellings.take(distinct), codes, offsets_of([len(ids) for ids in encoded]))

    def ids(self, text: str, special: bool = False) -> Ints:
        """Return the model's own ids for the text.

        With `special`, a special token's spelling stands for that token.
        """
        check_text(text)
        return np.array(self._encode([unicodedata.normalize("NFC", text)], special)[0], np.int64)

    def table(self, text: str, special: bool = False) -> pd.DataFrame:
        """Return a row for each token, with its label and the model's own id."""
        ids = self.ids(text, special)
        labels = self.labels(self.spellings.take(ids)).to_pandas()
        return pd.DataFrame({"label": labels, "id": pd.array(ids, "Int64")})

    def _encode(self, texts: list[str], special: bool) -> list[list[int]]:
        encodings = self.compiled.encode_batch(
            [self._spellable(text) for text in texts],
            add_special_tokens=False,
            encode_special_tokens=not special,
            padding=None,
            truncation=None,
        )
        return [encoding.ids for encoding in encodings]

    def _spellable(self, text: str) -> str:
        """Replace with � each character that has a byte with no token.

        The library would drop that byte, and so score it for nothing.
        """
        can_spell = self.missing_bytes.isdisjoint
        if can_spell(text.encode()):
            return text
        lacking = {ord(character) for character in text if not can_spell(character.encode())}
        if not can_spell("�".encode()):
            raise CorpusError(
                f"This model has no token for the character U+{min(lacking):04X}. "
                "Leave it out, or choose another model."
            )
        return text.translate(dict.fromkeys(lacking, "�"))


def _bytes_by_id(ids: dict[str, int], added: dict[int, Any]) -> list[bytes]:
    written = {number: token for token, number in ids.items()}
    return [
        added[number].content.encode()
        if number in added
        else written[number].translate(_BYTE_OF).encode("latin-1")
        if number in written
        else unused_token(number).encode()
        for number in range(max(written) + 1)
    ]


def unused_token(number: int) -> str:
    """Return the name for an id that the model scores, but that no text is cut into."""
    return f"<unused {number}>"


def _check_spells_exactly(plain: dict[str, Any]) -> None:
    cutting, model = plain.get("pre_tokenizer") or {}, plain["model"]
    steps = cutting.get("pretokenizers", [cutting])
    kinds = {step.get("type") for step in steps}
    if "merges" not in model or "ByteLevel" not in kinds:
        raise _refusal("is not a byte-level BPE")
    if (
        plain.get("normalizer") not in (None, {"type": "NFC"})
        or kinds - {"ByteLevel", "Digits", "Split", "Punctuation"}
        or any(step.get("add_prefix_space") or step.get("behavior") == "Removed" for step in steps)
        or any(map(model.get, ("dropout", "continuing_subword_prefix", "end_of_word_suffix")))
    ):
        raise _refusal("changes the text as it cuts it")


def _refusal(what: str) -> SettingsError:
    return SettingsError(
        f"This model's tokenizer {what}, which LM Explorer does not implement. "
        "Choose another model."
    )
