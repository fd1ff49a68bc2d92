"""A name, a folder or a recipe becomes a model here."""

import os
from dataclasses import dataclass
from typing import cast

from lm_core.base.errors import SettingsError
from lm_core.base.threads import Progress, no_progress
from lm_core.models.neural.pretrained import folders
from lm_core.models.neural.pretrained.catalogue import (
    PINNED,
    ModelEntry,
    entries,
    entry_for,
    entry_named,
)
from lm_core.models.neural.pretrained.chat import read_chat_template
from lm_core.models.neural.pretrained.hub import fetch
from lm_core.models.neural.pretrained.model import PretrainedModel
from lm_core.models.neural.pretrained.numbering import vocabulary_of
from lm_core.models.neural.pretrained.store import (
    NotDownloadedError,
    folder_of,
    identity_of,
    is_ready,
    is_whole,
)
from lm_core.models.recipe import Recipe
from lm_core.text import Corpus
from lm_core.tokens import PretrainedTokenizer, Vocabulary


def pretrained(name_or_folder: str | os.PathLike[str]) -> PretrainedModel:
    """Load a GPT-2 or Llama model from a folder or the Hugging Face Hub, downloading if need be."""
    fetch(entry := entry_for(name_or_folder))
    return load(entry)


def load(
    entry: ModelEntry,
    progress: Progress = no_progress,
    model_class: type[PretrainedModel] = PretrainedModel,
) -> PretrainedModel:
    """Read a model that has been downloaded. This makes no request."""
    identity, folder = checked_identity(entry), folder_of(entry)
    folders.check_budget(memory_needed(entry))
    vocabulary, template = read_vocabulary(entry), read_chat_template(folder)
    transformer = folders.read_transformer(folder, progress)
    return model_class(entry.title, identity, transformer, vocabulary, template)


def memory_needed(entry: ModelEntry) -> int:
    return folders.memory_of(*folders.read_config(folder_of(entry)))


def tokenizer_of(entry: ModelEntry) -> PretrainedTokenizer:
    """Return a model's tokenizer without loading its weights."""
    return cast("PretrainedTokenizer", read_vocabulary(entry).tokenizer)


def read_vocabulary(entry: ModelEntry) -> Vocabulary:
    if not is_whole(entry):
        raise NotDownloadedError(entry)
    _, config = folders.read_config(folder := folder_of(entry))
    tokenizer = PretrainedTokenizer.of(folders.read_bytes(folder, folders.TOKENIZER))
    return vocabulary_of(tokenizer, config)


def checked_identity(entry: ModelEntry) -> str:
    """Return a fingerprint of the model's files, or raise if they are not downloaded."""
    if not is_ready(entry):
        raise NotDownloadedError(entry)
    return identity_of(entry)


@dataclass(frozen=True)
class PretrainedRecipe(Recipe):
    """This recipe names a pretrained model. Only one that is on offer can be built.

    Any key is accepted, so that saved work survives a move to another computer.
    """

    key: str = PINNED[0].key

    kind = "pretrained"
    learns = False
    origin = "It learnt from billions of words of the web."
    quick_bytes = 5000

    def __post_init__(self) -> None:
        if not isinstance(self.key, str):
            raise SettingsError("A pretrained model is chosen by its name. Choose one on offer.")

    @property
    def entry(self) -> ModelEntry:
        return entry_named(self.key)

    def build(self, training: Corpus | None = None) -> PretrainedModel:
        """Load the model, ignoring `training`. This never downloads."""
        return load(self.entry)

    @classmethod
    def offered(cls) -> list[Recipe]:
        return [cls(entry.key) for entry in entries()]

    @property
    def menu_id(self) -> str:
        return self.key

    @property
    def menu_title(self) -> str:
        return f"{self.describe()} (pretrained)"

    def as_python(self, training: str) -> list[str]:
        return [f"model = lm.pretrained({self.key!r})"]

    def describe(self) -> str:
        try:
            return self.entry.title
        except SettingsError:
            return "A pretrained model that is not on offer"
