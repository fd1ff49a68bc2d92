"""From a name, a folder or a recipe to a model that all visitors share."""

import os
from dataclasses import dataclass
from typing import cast

from lm_core.base import jobs
from lm_core.base.cache import shared
from lm_core.base.errors import SettingsError
from lm_core.base.threads import Progress
from lm_core.models.neural.published import folders
from lm_core.models.neural.published.chat import read_chat_template
from lm_core.models.neural.published.hub import fetch
from lm_core.models.neural.published.model import PretrainedModel
from lm_core.models.neural.published.numbering import vocabulary_of
from lm_core.models.neural.published.offer import PINNED, ModelEntry, entry_for, entry_named
from lm_core.models.neural.published.store import (
    NotDownloadedError,
    folder_of,
    identity_of,
    is_ready,
    is_whole,
)
from lm_core.models.recipe import Recipe
from lm_core.text import Corpus
from lm_core.tokens import PublishedTokenizer, Vocabulary


def pretrained(name_or_folder: str | os.PathLike[str]) -> PretrainedModel:
    """A GPT-2 or Llama model from the Hugging Face Hub, downloaded if need be, or from a folder."""
    fetch(entry := entry_for(name_or_folder))
    return load(entry)


def load(entry: ModelEntry) -> PretrainedModel:
    """As a job, and without a request."""
    identity, folder = _identity(entry), folder_of(entry)
    folders.check_budget(nbytes := folders.memory_of(*folders.read_config(folder)))

    def read(progress: Progress) -> PretrainedModel:
        vocabulary, template = _vocabulary(entry), read_chat_template(folder)
        transformer = folders.read_transformer(folder, progress)
        model = PretrainedModel(entry.title, identity, transformer, vocabulary, template)
        jobs.in_memory(model)
        return model

    return jobs.cached_run(("pretrained", identity), f"Loading {entry.title}", read, lambda: nbytes)


def tokenizer_of(entry: ModelEntry) -> PublishedTokenizer:
    """Without loading the weights."""
    return cast("PublishedTokenizer", _vocabulary(entry).tokenizer)


def _vocabulary(entry: ModelEntry) -> Vocabulary:
    def read() -> Vocabulary:
        if not is_whole(entry):
            raise NotDownloadedError(entry)
        _, config = folders.read_config(folder := folder_of(entry))
        tokenizer = PublishedTokenizer.of(folders.read_bytes(folder, folders.TOKENIZER))
        return vocabulary_of(tokenizer, config)

    return shared.get(("pretrained vocabulary", _identity(entry)), read)


def _identity(entry: ModelEntry) -> str:
    if not is_ready(entry):
        raise NotDownloadedError(entry)
    return identity_of(entry)


@dataclass(frozen=True)
class PretrainedRecipe(Recipe):
    """Any key can be kept, so that saved work survives a move. Only one on offer can be built."""

    key: str = PINNED[0].key

    kind = "pretrained"
    learns = False
    quick_bytes = 5000

    def __post_init__(self) -> None:
        if not isinstance(self.key, str):
            raise SettingsError("A pretrained model is chosen by its name. Choose one on offer.")

    @property
    def entry(self) -> ModelEntry:
        return entry_named(self.key)

    def build(self, training: Corpus | None = None) -> PretrainedModel:
        """It never downloads."""
        return load(self.entry)

    def vocabulary(self, training: Corpus, size: int | None) -> Vocabulary:
        return _vocabulary(self.entry)

    def describe(self) -> str:
        try:
            return self.entry.title
        except SettingsError:
            return "A pretrained model that is not on offer"
