"""A recipe says how to make a model of some kind. It is small, so it can be kept and saved."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from typing import Any, ClassVar, Self

from lm_core.base.errors import SettingsError, check_choice
from lm_core.models.language_model import LanguageModel
from lm_core.text.corpus import Corpus

KINDS: dict[str, type[Recipe]] = {}
_PLAIN_TYPES: dict[object, list[type]] = {bool: [bool], int: [int], float: [int, float], str: [str]}


@dataclass(frozen=True)
class Recipe(ABC):
    """A recipe builds one kind of model. A subclass that names its `kind` is registered.

    The app then puts it on the menu, where it can be pinned, linked and saved, and gives each field
    a control. So a field's value is untrusted, whether it comes from that control, a link or a
    saved file: check it in `__post_init__`, and never use it as a path or an address.
    """

    kind: ClassVar[str]
    title: ClassVar[str] = ""  # on the menu
    learns: ClassVar[bool] = True  # from the training text that it is built with
    origin: ClassVar[str] = ""  # otherwise, a sentence on what it learnt from
    quick_bytes: ClassVar[int] = 10**12  # how much text it scores in a few seconds

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @abstractmethod
    def build(self, training: Corpus) -> LanguageModel:
        """Build the model from this training text."""

    @abstractmethod
    def describe(self) -> str: ...

    @classmethod
    def offered(cls) -> list[Recipe]:
        """Return a recipe for each of this kind's entries on the menu."""
        has_defaults = all(
            hasattr(cls, each.name) or each.default_factory is not MISSING for each in fields(cls)
        )
        return [cls()] if has_defaults else []

    @property
    def menu_id(self) -> str:
        return self.kind

    @property
    def menu_title(self) -> str:
        return self.title or self.kind.capitalize()

    def as_python(self, training: str) -> list[str]:
        """Return lines that set `model`, after `import lm_core as lm`, from the named corpus."""
        name, arguments = type(self).__name__, python_arguments(vars(self))
        return [
            f"from {type(self).__module__} import {name}",
            f"model = {name}({arguments}).build({training})",
        ]

    def with_tokens_of(self, trainings: Sequence[Corpus]) -> Recipe:
        """Return a recipe whose tokens are learnt from all these texts, or itself if it cannot."""
        return self

    def is_same(self, other: Recipe) -> bool:
        """Say whether both recipes make the same model."""
        return self == other

    def to_plain(self) -> dict[str, Any]:
        """Return the fields as values that JSON can hold."""
        return dict(vars(self))

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        """Return the recipe with these fields, which come from a visitor."""
        if not isinstance(plain, dict):
            raise SettingsError(f"A {cls.kind} cannot be {plain!r:.40}. Give its settings by name.")
        types = {each.name: each.type for each in fields(cls)}
        for name, value in plain.items():
            check_choice(f"A {cls.kind}'s setting", name, types)
            if type(value) not in _PLAIN_TYPES.get(types[name], [type(value)]):
                raise SettingsError(f"A {cls.kind}'s {name} cannot be {value!r:.40}.")
        try:
            return cls(**plain)
        except ValueError as error:  # so that any check of a field is shown as a message
            raise SettingsError(*error.args) from None


def python_arguments(values: Mapping[str, object]) -> str:
    """Return keyword arguments as source code, one on each line."""
    return "\n" + "".join(f"    {name}={value!r},\n" for name, value in values.items())


def plain_recipe(recipe: Recipe) -> dict[str, Any]:
    return {"kind": recipe.kind} | recipe.to_plain()


def recipe_of(plain: dict[str, Any]) -> Recipe:
    values = dict(plain)
    check_choice("The kind of model", kind := values.pop("kind", None), KINDS)
    return KINDS[kind].from_plain(values)
