"""A lesson is a Markdown file with a TOML header and Jinja placeholders."""

import re
import tomllib
from dataclasses import dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from lm_core import SettingsError
from lm_core.base import formatting
from lm_core.text import natural_order
from pages.lessons.findings import Figures
from pages.ui import text
from pages.workspace import links
from pages.workspace.state import Workspace

FOLDER = Path(__file__).parent
_LAYOUT = re.compile(
    r"\+\+\+\n(?P<header>.*?)\+\+\+\s*# (?P<title>.*?)\n\s*## Predict\n(?P<question>.*?)"
    r"## Try it\n(?P<task>.*?)## Why\n(?P<explanation>.*)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    task: str
    explanation: str
    settings: str = ""
    views: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    findings: str = ""
    answers: tuple[str, ...] = ()  # the answers to the question, shown as buttons
    right: str = ""  # a Jinja expression for the number of the answer that the figures bear out

    def work(self, own: Workspace) -> Workspace:
        """Return a workspace with the visitor's corpus and sentences, and the lesson's settings."""
        parameters = dict(parse_qsl(self.settings))
        # A corpus that is modelled letter by letter, such as names, has no words to fall back on.
        # Subwords are not passed on, since they leave no unknown token to learn about.
        own_tokens = own.settings.unfitted_tokenizer
        if not own_tokens.is_closed and ("tokens" not in parameters or own_tokens.keeps_spaces):
            parameters["tokens"] = own.settings.tokenizer
        pinned, problems = links.from_parameters(parameters)
        if problems:
            raise SettingsError(f"The settings of “{self.title}” need mending. {problems[0]}")
        return replace(pinned, source=own.source, sentences=own.sentences)

    def explained(self, figures: Figures, prediction: int = 0) -> str:
        """Render the feedback and explanation. `prediction` is the chosen answer's number, or 0."""
        try:
            why = _TEMPLATES.from_string(self.explanation).render(figures, prediction=prediction)
            return f"{self._feedback(figures, prediction)}\n\n{why}".strip()
        except (TemplateError, LookupError, TypeError) as error:
            raise SettingsError(f"The text of “{self.title}” needs mending: {error}") from error

    def _feedback(self, figures: Figures, prediction: int) -> str:
        if not 0 < prediction <= len(self.answers):
            return ""
        said = f"You predicted “{self.answers[prediction - 1]}”."
        expression = _TEMPLATES.compile_expression(
            str(self.right or "none"), undefined_to_none=False
        )
        if (right := expression(figures)) is None:  # the figures no longer bear on the question
            return said
        if right == prediction:
            return f":green-badge[:material/check: Right] {said} Here is why."
        return f":orange-badge[Not quite] {said} The answer here is “{self.answers[right - 1]}”."


def files() -> list[Path]:
    return sorted(FOLDER.glob("*.md"), key=lambda path: natural_order(path.name))


def read(path: Path) -> Lesson:
    problem = f"The lesson file {path.name} needs mending"
    parts = _LAYOUT.match(path.read_text(encoding="utf-8-sig", errors="replace"))
    if not parts:
        raise SettingsError(f"{problem}: it needs a header, a title, and Predict, Try it and Why.")
    sections: dict[str, Any] = {name: part.strip() for name, part in parts.groupdict().items()}
    try:
        header = tomllib.loads(sections.pop("header"))
        return Lesson(**header | sections)
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise SettingsError(f"{problem}: {error}") from error


def _shown(value: object) -> object:
    if isinstance(value, Real):
        return formatting.number(float(value), 0 if isinstance(value, Integral) else 2)
    return value


_TEMPLATES = SandboxedEnvironment(undefined=StrictUndefined, finalize=_shown, trim_blocks=False)
_TEMPLATES.filters |= {
    "percent": formatting.percent,
    "exact": lambda value: formatting.number(value, 3),
    "plain": "{:g}".format,
    "quoted": lambda words: text.code(words[:300]),
}
