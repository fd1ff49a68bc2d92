"""The next token's probabilities are large bars. They are buttons, which a chart's cannot be."""

import html
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lm_core.analysis.samples import NextStep
from lm_core.base.formatting import percent
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import component

_SCRIPT = Path(__file__).with_name("bars.js").read_text(encoding="utf-8")
MAX_LABEL = 40


class Bar(NamedTuple):
    id: int
    label: str
    probability: float
    figure: str  # what stands beside it
    chance: float | None = None  # of being drawn, where that is not the probability
    tag: str = ""
    behind: str | None = None  # HTML that the figure opens; "" while closed, None if it opens none


def of_step(step: NextStep) -> list[Bar]:
    return [
        Bar(id_, label, probability, percent(probability), chance if step.is_reshaped else None)
        for label, id_, probability, chance in step.candidates.itertuples(index=False)
    ]


def bars(rows: Sequence[Bar], reshaped_by: str = "") -> str:
    """Return HTML for the bars. A click on a bar sends the act `take`, and on its figure `open`."""
    scale = max(max(bar.probability, bar.chance or 0) for bar in rows)
    shown = "".join(_row(bar, scale) for bar in rows)
    if any(bar.chance is not None for bar in rows):
        legend = (
            '<div class="lm-facts"><span><i class="lm-key"></i> The model\'s probability '
            "(at the right)</span>"
            f'<span><i class="lm-key lm-second"></i> Chance of being drawn, '
            f"after {reshaped_by}</span></div>"
        )
        shown = legend + shown
    widest = max(len(bar.figure) for bar in rows)  # so that every bar has the same room
    return f'<div class="lm-bars" style="--figure:{widest}">{shown}</div>'


def _row(bar: Bar, scale: float) -> str:
    label = html.escape(bar.label if len(bar.label) <= MAX_LABEL else f"{bar.label[:MAX_LABEL]}…")
    fills = f'<i style="width:{bar.probability / scale:.1%}"></i>'
    if bar.chance is not None:
        fills += (
            f'<small><i class="lm-second" style="width:{bar.chance / scale:.1%}"></i>'
            f"{percent(bar.chance)}</small>"
        )
    tag = f'<span class="lm-yours">{bar.tag}</span>' if bar.tag else ""
    figure = f'<span class="lm-figure">{bar.figure}</span>'
    if bar.behind is not None:
        figure = (
            f'<button class="lm-figure" data-act="open" data-id="{bar.id}" '
            f'aria-expanded="{str(bool(bar.behind)).lower()}" title="Show these lines">'
            f"{bar.figure}</button>"
        )
    return (
        f'<div class="lm-bar"><button data-act="take" data-id="{bar.id}" title="Take this one">'
        f'<span class="lm-word"><bdi>{label}</bdi>{tag}</span>'
        f'<span class="lm-fills">{fills}</span></button>'
        f"{figure}</div>{bar.behind or ''}"
    )


def show(
    live: LiveWorkspace,
    markup: str,
    acts: Mapping[str, Callable[..., object]],
    playing: int = 0,
    typed: str | None = None,
) -> None:
    """Draw the bars. While `playing` counts down, the act `beat` follows soon after each drawing.

    When `typed`, the prompt, is changed from elsewhere, its box is scrolled into sight.
    """
    data = {"html": markup, "playing": playing, "typed": typed}
    component(live, "next-tokens", _SCRIPT, acts, data, '<div class="lm-next"></div>')
