"""A draft is the text in progress on Start. It knows what can come next, under any model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lm_core import LanguageModel
from lm_core.analysis.quoting import quoted
from lm_core.analysis.samples import draw_one, last_text, next_step, pieces_so_far
from lm_core.base.arrays import Ints
from lm_core.base.formatting import counted
from lm_core.models import SamplingParams
from lm_core.tokens import END, START, UNKNOWN
from pages.start.longest_match import LongestMatch
from pages.ui import text
from pages.ui.bars import Bar, of_step

BARS, LINES = 6, 20


@dataclass(frozen=True)
class Draft:
    model: LanguageModel
    title: str
    prompt: str
    written: list[int]  # token ids or, for counts, the positions in the corpus that they came from
    temperature: float

    @property
    def counted(self) -> LongestMatch | None:
        """Return the model if it can point to the lines behind each token."""
        return self.model if isinstance(self.model, LongestMatch) else None

    def is_valid(self, mark: int) -> bool:
        """Say whether a number in `written` is a valid position or id, as a link may hold any."""
        if self.counted:
            return mark < len(self.counted.word_at) and self.counted.word_at[mark] != START
        return END <= mark < self.model.vocabulary.width

    def ends_sentence(self, mark: int) -> bool:
        if self.counted:
            return bool(self.counted.word_at[mark] == END)
        # A pretrained model ends only whole documents.
        (token,) = self.model.vocabulary.spell(np.array([mark]))
        return mark == END or token.endswith((".", "!", "?"))

    @cached_property
    def history(self) -> Ints:
        typed = self.model.vocabulary.ids_of(self.model.tokenizer.tokenize(self.prompt))
        written = self.counted.word_at[self.written] if self.counted else self.written
        return last_text(np.append(typed, np.array(written, int)))

    def take(self, token: int | None) -> int | None:
        """Return what to add to `written` for a token, or None if it cannot come next."""
        if token is None or not END <= token < self.model.vocabulary.width:
            return None
        if not self.counted:
            return token
        positions = self.counted.positions(self.history, token)
        return int(np.random.default_rng().choice(positions)) if len(positions) else None

    def draw(self) -> int | None:
        seed = int(np.random.default_rng().integers(2**63))
        sampling_params = SamplingParams(self.temperature)
        return self.take(draw_one(self.model, self.history, sampling_params, False, seed))

    @cached_property
    def pieces(self) -> list[str]:
        vocabulary, ids = self.model.vocabulary, np.array(self.written, int)
        if self.counted:
            vocabulary, ids = self.counted.spelt, self.counted.stream.ids[ids]
        return pieces_so_far(vocabulary, self.prompt, ids)

    @property
    def sources(self) -> list[str | None]:
        """Return where each written token came from, with None for a taught sentence."""
        return [self.counted.source(mark) if self.counted else self.title for mark in self.written]

    @property
    def context_window(self) -> tuple[int, int]:
        """Return how many of the last pieces the model can see, and how many of those it uses."""
        typed, context = _length(self.history), self.model.context
        seen = typed if context is None else min(typed, context)
        return seen, _length(self.counted.followers(self.history).used) if self.counted else seen

    def bars(self, opened: int) -> list[Bar]:
        step = next_step(self.model, self.history, SamplingParams(self.temperature), False, BARS)
        rows = [bar._replace(label="the end ¶") if bar.id == END else bar for bar in of_step(step)]
        if not (model := self.counted):
            return rows
        times, taught = model.followers(self.history).times, model.taught_words(self.history)
        ending = f"end of {model.corpus.unit} ¶"
        return [
            bar._replace(
                label=ending if bar.id == END else model.label(self.history, bar.id),
                figure=f"{times[bar.id]:,} of {counted(int(times.sum()), 'time')}",
                tag="yours" if bar.id in taught else "",
                behind=self._lines_behind(model, bar.id) if bar.id == opened else "",
            )
            for bar in rows
        ]

    def why(self) -> str:
        """Return HTML that explains where the bars' probabilities come from."""
        if self.counted:
            return self._what_was_counted(self.counted)
        seen, tokenizer = self.context_window[0], self.model.tokenizer
        after = f"from the highlighted {counted(seen, tokenizer.unit)}"
        unknown = " Some are too rare for it to know." if UNKNOWN in self.history[-seen:] else ""
        space = " ␣ is a space." if tokenizer.keeps_spaces else ""
        return f"It computes these {after if seen else 'for the start of a text'}.{unknown}{space}"

    def _what_was_counted(self, model: LongestMatch) -> str:
        (seen, used), (context, times, _) = self.context_window, model.followers(self.history)
        token, unit = model.tokenizer.unit, model.corpus.unit
        hidden = np.count_nonzero(times) - BARS
        rest = f" {hidden:,} more are not shown." if hidden > 0 else ""
        if not len(context):
            if seen:
                cause = f"has never seen {self._quote(1)}, so it falls back"
            else:
                cause = f"can see no {token}, so it goes"
            return f"It {cause} to the commonest {token}s of the whole text.{rest}"
        found = f"what came after {self._quote(used)}"
        if context[0] == START:
            found = (
                f"{found} at the start of a {unit}" if used else f"what came first in any {unit}"
            )
        if seen > used:
            unseen = f"{self._quote(seen)} in a row" if seen > 1 else self._quote(seen)
            return f"It has never seen {unseen}, so it falls back to {found}.{rest}"
        return f"It counted {found}. Click a bar to take that {token}.{rest}"

    def _quote(self, last: int) -> str:
        words = "".join(self.pieces[len(self.pieces) - last :])
        return f"“<b>{text.plain(words.strip() or words, 60)}</b>”"

    def _lines_behind(self, model: LongestMatch, word: int) -> str:
        context = len(model.followers(self.history).used)
        positions = model.positions(self.history, word)
        # Taught sentences come last in the corpus, and first here.
        shown = np.roll(positions, np.count_nonzero(positions >= model.first_taught))[:LINES]
        quotations = quoted(model.corpus, model.stream, shown - context, shown + 1)
        lines = []
        for position, (before, match, after) in zip(shown.tolist(), quotations, strict=True):
            source = model.source(position) or "yours"
            credit = "" if source == model.corpus.name else source
            lines.append(text.marked_line(before, match, after, credit))
        if more := len(positions) - len(shown):
            lines.append(f'<div class="lm-line">… and {more:,} more</div>')
        return f'<div class="lm-lines" tabindex="0">{"".join(lines)}</div>'


def _length(context: Ints) -> int:
    return int(np.count_nonzero(context != START))
