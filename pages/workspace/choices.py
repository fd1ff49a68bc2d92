"""Everything that a visitor has chosen or typed."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pandas as pd

from lm_core import AddK, Interpolation, KneserNey, LanguageModel, Model, SettingsError
from lm_core.analysis import sample_table
from lm_core.base import Progress, check_choice, check_number, no_progress
from lm_core.base.cache import cached
from lm_core.models import Recipe, Sample, Shaping
from lm_core.models.ngram import Settings
from pages.workspace.source import Material, Source, load

MAX_SAMPLES, MAX_LENGTH = 40, 500  # the most that a page can draw in about a second
MAX_SEED, MAX_TEMPERATURE, MAX_TOP_K = 10**9, 3, 10**6
MAX_PROMPT, MAX_TYPED, MAX_PINS, MAX_NAME = 1000, 100_000, 12, 60


class Preset(NamedTuple):
    settings: Settings
    clean: bool = True


PRESETS = {
    "Word unigram with λ": Preset(
        Settings("whitespace", smoothing=Interpolation(0.95), vocab_size=10**6)
    ),
    # The published character figures were computed on text that kept its HTML tags.
    "Character unigram, add-one": Preset(
        Settings("characters", smoothing=AddK(1), vocab_size=None, markers="both"), clean=False
    ),
    "Textbook bigram, add-one": Preset(
        Settings("whitespace", order=2, smoothing=AddK(1), vocab_size="closed")
    ),
    "KenLM 5-gram": Preset(Settings("whitespace", order=5, smoothing=KneserNey(), vocab_size=None)),
}


def _check_text(name: str, text: object, longest: int) -> None:
    if not isinstance(text, str) or len(text) > longest:
        raise SettingsError(f"{name} must be text of at most {longest:,} characters.")


@dataclass(frozen=True)
class Sampling:
    number: int = 5
    seed: int = 1
    prompt: str = ""
    max_tokens: int = 100
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0
    greedy: bool = False
    unknown: bool = False

    def __post_init__(self) -> None:
        check_number("The number of samples", self.number, 1, MAX_SAMPLES, whole=True)
        check_number("The seed", self.seed, 0, MAX_SEED, whole=True)
        _check_text("The prompt", self.prompt, MAX_PROMPT)
        check_number("The length limit", self.max_tokens, 1, MAX_LENGTH, whole=True)
        check_number("The temperature", self.temperature, 0.05, MAX_TEMPERATURE)
        check_number("top-k", 1 if self.top_k is None else self.top_k, 1, MAX_TOP_K, whole=True)
        check_number("top-p", self.top_p, 0.01, 1)
        for switch in (self.greedy, self.unknown):
            check_choice("A switch", switch, (False, True))

    @property
    def shaping(self) -> Shaping:
        return (
            Shaping(top_k=1) if self.greedy else Shaping(self.temperature, self.top_k, self.top_p)
        )

    @cached
    def draw(self, model: LanguageModel) -> list[Sample]:
        return model.sample(**vars(self))

    def table(self, model: LanguageModel) -> pd.DataFrame:
        return sample_table(model, self.draw(model))


@dataclass(frozen=True)
class Pin:
    name: str
    source: Source
    recipe: Recipe

    def __post_init__(self) -> None:
        _check_text("A model's name", self.name, MAX_NAME)

    def model(self, progress: Progress = no_progress) -> LanguageModel:
        return self.recipe.build(load(self.source).train, progress)


@dataclass(frozen=True)
class Workspace:
    source: Source = field(default_factory=Source)
    settings: Settings = field(default_factory=Settings)
    sampling: Sampling = field(default_factory=Sampling)
    sentences: str = "She opened the door.\nShe the door opened.\nShe refactored the zeppelin."
    pins: tuple[Pin, ...] = ()
    other_model: Recipe | None = None  # in use in place of the n-gram model of `settings`

    def __post_init__(self) -> None:
        _check_text("The sentences", self.sentences, MAX_TYPED)
        if len(self.pins) > MAX_PINS:
            raise SettingsError(f"At most {MAX_PINS} models can be pinned. Remove one first.")
        if len({pin.name for pin in self.pins}) < len(self.pins):
            raise SettingsError("A model is already pinned under that name. Choose another name.")

    @property
    def recipe(self) -> Recipe:
        return self.other_model or self.settings

    def model(self, progress: Progress = no_progress) -> LanguageModel:
        return self.recipe.build(load(self.source).train, progress)

    def ngram_model(self, progress: Progress = no_progress) -> Model:
        return self.settings.build(load(self.source).train, progress)

    @property
    def preset_forbids_cleaning(self) -> bool:
        return Preset(self.settings, clean=False) in PRESETS.values()

    def with_source(self, source: Source) -> "Workspace":
        """Another corpus is cleaned, unless the preset that turns that off is still in force."""
        clean = self.source.clean or not self.preset_forbids_cleaning
        return replace(self, source=replace(source, clean=clean))

    def with_preset(self, name: str) -> "Workspace":
        settings, clean = PRESETS[name]
        source = replace(self.source, clean=clean)
        return replace(self, source=source, settings=settings, other_model=None)

    @property
    def materials(self) -> list[Material]:
        sources = [self.source, *(pin.source for pin in self.pins)]
        return [material for source in sources for material in source.materials]
