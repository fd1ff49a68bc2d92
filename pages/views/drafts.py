"""The text in progress on Start, as HTML: what the model sees of it, and where it came from."""

import html
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from lm_core import analysis
from lm_core.analysis import Prediction, Predictor
from lm_core.tokens import START
from pages.ui import text

LINES, COLOURS, NAMED_SOURCES = 20, 5, 6


@dataclass(frozen=True)
class Draft:
    predictor: Predictor
    prompt: str
    written: list[int]  # where in the corpus each word was found
    prediction: Prediction

    @cached_property
    def pieces(self) -> list[str]:
        return self.predictor.pieces(self.prompt, self.written)

    def first_piece_of(self, context: np.ndarray) -> int:
        return len(self.pieces) - int(np.count_nonzero(context != START))


def text_so_far(draft: Draft) -> str:
    sources = [draft.predictor.source(position) for position in draft.written]
    files = [name for name in dict.fromkeys(sources) if name is not None]
    colours: dict[str | None, str] = {
        name: f"lm-from-{n % COLOURS}" for n, name in enumerate(files)
    }
    keys = [f'<span class="{colours[name]}">{text.plain(name, 50)}</span>' for name in files]
    if more := keys[NAMED_SOURCES:]:
        keys[NAMED_SOURCES:] = [f"<span>and {len(more)} more</span>"]
    if None in sources:
        colours[None] = "lm-from-yours"
        keys.append('<span class="lm-from-yours">yours: what you taught it</span>')
    legend = "".join(["<span>Taken from</span>", *keys]) if keys else ""

    typed = len(draft.pieces) - len(sources)
    first_seen, first_used = map(draft.first_piece_of, draft.prediction[:2])

    def look(place: int) -> str:
        sight = "lm-seen" if place >= first_used else "lm-unused" if place >= first_seen else ""
        if place < typed:
            return f'class="{sight}"'
        source = sources[place - typed]
        return f'class="{sight} {colours[source]}" title="{html.escape(source or "Yours")}"'

    spans = []
    for attributes, places in groupby(range(len(draft.pieces)), look):
        run = html.escape("".join(draft.pieces[place] for place in places))
        words = run.lstrip() or run
        spans.append(f"{run.removesuffix(words)}<span {attributes}>{words}</span>")
    blank = draft.predictor.stream.tokenizer.separator + "___"
    return (
        f'<div class="lm-page"><div class="lm-written"><div dir="auto">{"".join(spans)}'
        f'<span class="lm-blank">{blank}</span></div></div>'
        f'<div class="lm-facts lm-sources">{legend}</div></div>'
    )


def why(draft: Draft, shown: int) -> str:
    """What the bars count, and whether the model had to fall back."""
    seen, used, words, *_ = draft.prediction
    token, unit = draft.predictor.stream.tokenizer.unit, draft.predictor.corpus.unit

    def quote(context: np.ndarray) -> str:
        last = "".join(draft.pieces[draft.first_piece_of(context) :])
        return f"“<b>{text.plain(last.strip() or last, 60)}</b>”"

    if not len(used):
        cause = f"has never seen {quote(seen[-1:])}, so it falls back" if len(seen) else ""
        return (
            f"It {cause or f'can see no {token}, so it goes'} to the commonest of the whole text."
        )
    found = f"what came after {quote(used)}"
    if used[0] == START:
        found = f"{found} at the start of" if len(used) > 1 else "what came first in"
        found += f" a {unit}"
    rest = f" {len(words) - shown:,} more are not shown." if len(words) > shown else ""
    if draft.first_piece_of(seen) < draft.first_piece_of(used):
        return f"It has never seen {quote(seen)}, so it falls back to {found}.{rest}"
    return f"It counted {found}. Click a bar to take that {token}.{rest}"


def lines_behind(draft: Draft, word: int) -> str:
    predictor, context = draft.predictor, len(draft.prediction.used)
    positions = predictor.positions(draft.prediction, word)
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
