"""A workspace is an immutable record of everything that a visitor has chosen or typed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from lm_core import AddK, Interpolation, KneserNey, LanguageModel, Model, SettingsError
from lm_core.base import check_choice, check_number
from lm_core.models import Recipe, Sample, SamplingParams, Show
from lm_core.models.neural import NetworkRecipe
from lm_core.models.ngram import Settings, Smoothing, smoothing_named
from pages.server import ngrams, store
from pages.server.cache import cached
from pages.server.lazy_model import LazyModel
from pages.workspace.choices import MAX_TYPED, UNSMOOTHED, Choice, all_choices, check_length
from pages.workspace.examples import example_sentences
from pages.workspace.source import DEFAULT_ENTRY, Material, Source, load, title_of

MAX_SAMPLES, MAX_LENGTH = 40, 500  # the most that a page can draw in about a second
MAX_SEED, MAX_TEMPERATURE, MAX_TOP_K = 10**9, 3, 10**6
MAX_PROMPT, MAX_PINS, MAX_NAME = 1000, 30, 80
SAMPLE_SENTENCES = "She opened the door.\nShe the door opened.\nShe refactored the zeppelin."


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
        check_length("The prompt", self.prompt, MAX_PROMPT)
        check_number("The length limit", self.max_tokens, 1, MAX_LENGTH, whole=True)
        check_number("The temperature", self.temperature, 0.05, MAX_TEMPERATURE)
        check_number("top-k", 1 if self.top_k is None else self.top_k, 1, MAX_TOP_K, whole=True)
        check_number("top-p", self.top_p, 0.01, 1)
        for switch in (self.greedy, self.unknown):
            check_choice("A switch", switch, (False, True))

    @property
    def sampling_params(self) -> SamplingParams:
        return (
            SamplingParams(top_k=1)
            if self.greedy
            else SamplingParams(self.temperature, self.top_k, self.top_p)
        )

    @cached
    def draw(self, model: LanguageModel, show: Show | None = None) -> list[Sample]:
        return model.sample(**vars(self), show=show)


@dataclass(frozen=True)
class Pin:
    name: str
    source: Source
    recipe: Recipe

    def __post_init__(self) -> None:
        check_length("A model's name", self.name, MAX_NAME)

    def model(self) -> LanguageModel:
        return store.model(self.recipe, load(self.source).train)

    def makes(self, source: Source, recipe: Recipe) -> bool:
        """Say whether this pin is that recipe's model of that corpus."""
        return self.source.cache_key == source.cache_key and self.recipe.is_same(recipe)

    def lazy_model(self) -> LazyModel:
        return LazyModel(self.recipe, load(self.source).train)


def suggested_name(source: Source, recipe: Recipe, pins: Sequence[Pin]) -> str:
    """Suggest a name for a new pin that none of `pins` has."""
    corpus = title_of(source) + (
        f" ({', '.join(source.label_values)})" if source.label_values else ""
    )
    kind = recipe.describe().partition(" · ")[0].removeprefix("Word ")
    room = max(min(MAX_NAME - len(kind) - 5, 34), 10)  # a number may follow the name
    corpus = corpus if len(corpus) <= room else f"{corpus[: room - 1]}…"
    name = f"{corpus}, {kind}" if recipe.learns else kind
    name = (source.trained_on[1] if source.trained_on else name)[: MAX_NAME - 3]
    taken = {pin.name for pin in pins}
    return next(
        n for n in (name, *(f"{name} {i + 2}" for i in range(len(taken)))) if n not in taken
    )


def format_smoothing(settings: Settings) -> str:
    """Write the smoothing method and its values as a link does, such as `add-k_0.1`."""
    values = (str(value).removesuffix(".0") for value in settings.values)
    return "_".join([settings.smoothing.name, *values])


def parse_smoothing(text: str) -> Smoothing:
    method, *numbers = text.split("_")
    return smoothing_named(method, [*map(float, numbers)])


@dataclass(frozen=True)
class SetAside:
    """This remembers the visitor's own choices while something else displaces them."""

    values: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by smoothing method
    vocab_size: int = 10**6
    tokenizer: str = Settings.tokenizer  # from before a corpus that is read letter by letter
    cutoff: int = 0  # from before a tokenizer that can have none
    cleaning: bool = False  # whether a preset has turned it off

    def __post_init__(self) -> None:
        Settings(self.tokenizer)
        Settings(cutoff=self.cutoff, vocab_size=self.vocab_size)
        for name, values in self.values.items():
            smoothing_named(name, values)


@dataclass(frozen=True)
class Workspace:
    """The screen, the link, the saved file and a reload are all made from this one value."""

    source: Source = field(default_factory=Source)
    settings: Settings = field(default_factory=Settings)
    sampling: Sampling = field(default_factory=Sampling)
    sentences: str | None = None  # None until some are typed
    pins: tuple[Pin, ...] = ()
    other_model: Recipe | None = None  # in use in place of the n-gram model of `settings`
    views: Mapping[str, object] = field(default_factory=dict)  # each `Choice` made, by its key
    places: Mapping[str, str] = field(default_factory=dict)  # each page's open tab or lesson
    lessons: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # changes, as in a link
    set_aside: SetAside = field(default_factory=SetAside)
    awaited: Source | None = None  # how to read the upload that a link was made with
    network: NetworkRecipe | None = None  # None until it is changed from what suits the corpus

    def __post_init__(self) -> None:
        if self.views:
            choices = all_choices()
            made = {key: v for key, v in self.views.items() if v != choices[key].default}
            for key, value in made.items():
                choices[key].check(key, value)
            object.__setattr__(self, "views", made)
        check_length("The sentences", "" if self.sentences is None else self.sentences, MAX_TYPED)
        if len(self.pins) > MAX_PINS:
            raise SettingsError(f"At most {MAX_PINS} models can be pinned. Remove one first.")
        if len({pin.name for pin in self.pins}) < len(self.pins):
            raise SettingsError("A model is already pinned under that name. Choose another name.")

    @property
    def recipe(self) -> Recipe:
        return self.other_model or self.settings

    def model(self) -> LanguageModel:
        return store.model(self.recipe, load(self.source).train)

    def ngram_model(self) -> Model:
        return ngrams.model(load(self.source).train, self.settings)

    @property
    def generates_unsmoothed(self) -> bool:
        """Say whether Generate draws only what followed the longest context that was seen."""
        return self[UNSMOOTHED] and self.other_model is None and self.settings.order > 1

    def shown_sentences(self) -> str:
        """Return the sentences that were typed, or else examples that suit the corpus."""
        if self.sentences is not None:
            return self.sentences
        if self.source.main == DEFAULT_ENTRY:
            return SAMPLE_SENTENCES
        parts = load(self.source)
        return "\n".join(example_sentences(parts.held_out or parts.train))

    def changed(self, **changes: Any) -> Workspace:
        """Return a copy with these parts replaced, and reset the choices that this makes stale."""
        new = replace(self, **changes)
        choices = all_choices()
        stale = [
            key
            for key in new.views
            if (basis := choices[key].resets_with) and basis(new) != basis(self)
        ]
        views = {key: value for key, value in new.views.items() if key not in stale}
        return replace(new, views=views) if stale else new

    def __getitem__[Value](self, choice: Choice[Value]) -> Value:
        return cast("Value", self.views.get(choice.key, choice.default))

    def is_pinned(self, recipe: Recipe) -> bool:
        """Say whether a pin is that recipe's model of the current corpus."""
        return any(pin.makes(self.source, recipe) for pin in self.pins)

    def tokens_key(self) -> object:
        """Return what decides the tokens, for a choice that refers to some."""
        return self.source.cache_key, self.settings.unfitted_tokenizer, self.other_model

    def corpora_key(self) -> object:
        """Return what decides the corpora at hand, for a choice among them."""
        return self.source.cache_key, [pin.name for pin in self.pins]

    @property
    def materials(self) -> list[Material]:
        sources = [self.source, *(pin.source for pin in self.pins)]
        return [material for source in sources for material in source.materials]
