"""A recipe says how to make a model of some kind. It is small, so it can be kept and saved."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from lm_core.base.errors import check_choice
from lm_core.models.language_model import LanguageModel
from lm_core.text.corpus import Corpus

KINDS: dict[str, type[Recipe]] = {}


@dataclass(frozen=True)
class Recipe(ABC):
    """A subclass that names its `kind` can be pinned, linked to and saved."""

    kind: ClassVar[str]
    learns: ClassVar[bool] = True  # from the training text that it is built with
    quick_bytes: ClassVar[int] = 10**12  # how much text it scores in a few seconds

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @abstractmethod
    def build(self, training: Corpus) -> LanguageModel:
        """Build the model from this training text."""

    @abstractmethod
    def describe(self) -> str: ...

    def with_tokens_of(self, trainings: Sequence[Corpus]) -> Recipe:
        """A recipe whose tokens are learnt from all these texts; itself if it cannot do that."""
        return self

    def is_same(self, other: Recipe) -> bool:
        """Whether both make the same model."""
        return self == other

    def to_plain(self) -> dict[str, Any]:
        """Its fields as JSON can hold them."""
        return dict(vars(self))

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Recipe:
        return cls(**plain)


def plain_recipe(recipe: Recipe) -> dict[str, Any]:
    return {"kind": recipe.kind} | recipe.to_plain()


def recipe_of(plain: dict[str, Any]) -> Recipe:
    fields = dict(plain)
    check_choice("The kind of model", kind := fields.pop("kind", None), KINDS)
    return KINDS[kind].from_plain(fields)
