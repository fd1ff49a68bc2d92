"""The text in progress on Start: what can come next, under the counts or under any other model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lm_core import LanguageModel, Mixture, analysis
from lm_core.base.formatting import counted
from lm_core.models import Shaping
from lm_core.tokens import END, START, UNKNOWN
from pages.figures.next_word import Prediction, Predictor
from pages.ui import text
from pages.ui.bars import Bar, of_step

BARS, LINES = 6, 20


@dataclass(frozen=True)
class Draft(ABC):
    prompt: str
    written: list[int]  # a mark for each token, whose meaning is the subclass's
    temperature: float

    @abstractmethod
    def is_valid(self, mark: int) -> bool:
        """A link may hold any number."""

    @abstractmethod
    def is_end(self, mark: int) -> bool: ...

    @abstractmethod
    def take(self, token: int) -> int | None:
        """The mark for a bar that was clicked; None if that bar has since gone."""

    @abstractmethod
    def draw(self) -> int | None: ...

    @abstractmethod
    def bars(self, opened: int) -> list[Bar]: ...

    @abstractmethod
    def why(self) -> str:
        """HTML that says what the bars are."""

    @property
    @abstractmethod
    def pieces(self) -> list[str]: ...

    @property
    @abstractmethod
    def sources(self) -> list[str | None]:
        """Where each written token came from; None is a taught sentence."""

    @property
    @abstractmethod
    def sight(self) -> tuple[int, int]:
        """How many of the last pieces the model can see, and how many of those it uses."""

    def quote(self, last: int) -> str:
        words = "".join(self.pieces[len(self.pieces) - last :])
        return f"“<b>{text.plain(words.strip() or words, 60)}</b>”"


def _length(context: NDArray[np.integer[Any]]) -> int:
    return int(np.count_nonzero(context != START))


@dataclass(frozen=True)
class CountedDraft(Draft):
    """A mark is the position in the corpus at which the word was found."""

    predictor: Predictor
    context: int

    @cached_property
    def prediction(self) -> Prediction:
        return self.predictor.predict(
            self.predictor.history(self.prompt, self.written), self.context
        )

    def is_valid(self, mark: int) -> bool:
        return mark < len(self.predictor.words) and self.predictor.words[mark] != START

    def is_end(self, mark: int) -> bool:
        return bool(self.predictor.words[mark] == END)

    def take(self, token: int) -> int | None:
        if token not in self.prediction.words:
            return None
        return int(np.random.default_rng().choice(self.predictor.positions(self.prediction, token)))

    def draw(self) -> int:
        return self.predictor.draw(self.prediction, self.temperature, np.random.default_rng())

    @cached_property
    def pieces(self) -> list[str]:
        ids = self.predictor.stream.ids[self.written]
        return analysis.pieces_so_far(self.predictor.vocabulary, self.prompt, ids)

    @property
    def sources(self) -> list[str | None]:
        return list(map(self.predictor.source, self.written))

    @property
    def sight(self) -> tuple[int, int]:
        return _length(self.prediction.seen), _length(self.prediction.used)

    def bars(self, opened: int) -> list[Bar]:
        predictor, prediction = self.predictor, self.prediction
        times, total = prediction.times[:BARS].tolist(), int(prediction.times.sum())
        is_reshaped = self.temperature != 1 and times[0] > prediction.times[-1]
        chances = prediction.chances(self.temperature) if is_reshaped else None
        taught = predictor.taught_words(prediction)
        return [
            Bar(
                word,
                f"end of {predictor.corpus.unit} ¶"
                if word == END
                else predictor.label(prediction, word),
                times[place] / total,
                f"{times[place]:,} of {counted(total, 'time')}",
                None if chances is None else chances[place],
                "yours" if word in taught else "",
                self._lines_behind(word) if word == opened else "",
            )
            for place, word in enumerate(prediction.words[:BARS].tolist())
        ]

    def why(self) -> str:
        (seen, used), context, words = self.sight, self.prediction.used, self.prediction.words
        token, unit = self.predictor.stream.tokenizer.unit, self.predictor.corpus.unit
        rest = f" {len(words) - BARS:,} more are not shown." if len(words) > BARS else ""
        if not len(context):
            if seen:
                cause = f"has never seen {self.quote(1)}, so it falls back"
            else:
                cause = f"can see no {token}, so it goes"
            return f"It {cause} to the commonest {token}s of the whole text.{rest}"
        found = f"what came after {self.quote(used)}"
        if context[0] == START:
            found = (
                f"{found} at the start of a {unit}" if used else f"what came first in any {unit}"
            )
        if seen > used:
            unseen = f"{self.quote(seen)} in a row" if seen > 1 else self.quote(seen)
            return f"It has never seen {unseen}, so it falls back to {found}.{rest}"
        return f"It counted {found}. Click a bar to take that {token}.{rest}"

    def _lines_behind(self, word: int) -> str:
        predictor, context = self.predictor, len(self.prediction.used)
        positions = predictor.positions(self.prediction, word)
        # Taught sentences come last in the corpus, and first here.
        shown = np.roll(positions, np.count_nonzero(positions >= predictor.first_taught))[:LINES]
        quotations = analysis.quoted(predictor.corpus, predictor.stream, shown - context, shown + 1)
        lines = []
        for position, (before, match, after) in zip(shown.tolist(), quotations, strict=True):
            source = predictor.source(position) or "yours"
            credit = "" if source == predictor.corpus.name else source
            lines.append(text.marked_line(before, match, after, credit))
        if more := len(positions) - len(shown):
            lines.append(f'<div class="lm-line">… and {more:,} more</div>')
        return f'<div class="lm-lines" tabindex="0">{"".join(lines)}</div>'


@dataclass(frozen=True)
class ModelDraft(Draft):
    """A mark is the token's id."""

    model: LanguageModel
    title: str

    @cached_property
    def history(self) -> NDArray[np.integer[Any]]:
        typed = self.model.vocabulary.ids_of(self.model.tokenizer.tokenize(self.prompt))
        return analysis.last_text(np.append(typed, np.array(self.written, int)))

    def is_valid(self, mark: int) -> bool:
        return END <= mark < self.model.vocabulary.width

    def is_end(self, mark: int) -> bool:
        # A pretrained model ends only whole documents.
        return mark == END or self.model.vocabulary.spell(np.array([mark]))[0].endswith(
            (".", "!", "?")
        )

    def take(self, token: int) -> int | None:
        return token if self.is_valid(token) else None

    def draw(self) -> int | None:
        seed = int(np.random.default_rng().integers(2**63))
        return analysis.draw_one(self.model, self.history, Shaping(self.temperature), False, seed)

    @cached_property
    def pieces(self) -> list[str]:
        return analysis.pieces_so_far(
            self.model.vocabulary, self.prompt, np.array(self.written, int)
        )

    @property
    def sources(self) -> list[str | None]:
        return [self.title] * len(self.written)

    @property
    def sight(self) -> tuple[int, int]:
        seen = min(_length(self.history), self.model.context or len(self.history))
        return seen, seen

    def bars(self, opened: int) -> list[Bar]:
        step = analysis.next_step(self.model, self.history, Shaping(self.temperature), False, BARS)
        return [bar._replace(label="the end ¶") if bar.id == END else bar for bar in of_step(step)]

    def why(self) -> str:
        seen, tokenizer = self.sight[0], self.model.tokenizer
        after = (
            f"from the highlighted {counted(seen, tokenizer.unit)}"
            if seen
            else "for the start of a text"
        )
        unknown = " Some are too rare for it to know." if UNKNOWN in self.history[-seen:] else ""
        space = " ␣ is a space." if tokenizer.keeps_spaces else ""
        means = "its learnt numbers"
        if isinstance(self.model, Mixture):
            means = "the network and a 5-gram's counts"
        return f"It computes these with {means}, {after}.{unknown}{space}"
