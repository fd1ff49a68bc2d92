"""Users' text is shown literally: escaped in Markdown, and as tokens or cards in HTML."""

import html
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd
import streamlit as st

from lm_core.base import formatting
from pages.server import internals

DEEPEST_SHADE_BITS = 16
MAX_SHADED_TOKENS = 6000
_STYLES = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("styles.css", "bars.css")
)
# Letters, digits and mild punctuation, with nothing that starts a link, a dash or an emoji.
_HARMLESS = re.compile(
    r"(?!.*(?:www\.|--|:.))(?:[^\W_]|[,.:;'\"’“”()?!%…∞⟨⟩␣/=·−]|(?<=\w)-|\+$)+", re.IGNORECASE
)


def add_styles() -> None:
    st.html(f"<style>{_STYLES}{internals.STYLES}</style>")


def code(text: str) -> str:
    """Return Markdown for the text in a code span, where nothing is interpreted."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.splitlines())} {fence}"


def escape(text: str) -> str:
    """Return Markdown that shows the text as it is. Backslashes do not stop `:smile:` or links."""
    words = [word if _HARMLESS.fullmatch(word) else code(word) for word in text.split()]
    return re.sub(r"^(\d*)([.)+])(?= |$)", r"\1\\\2", " ".join(words))  # nor start a list


def plain(text: str, limit: int = 6000) -> str:
    """Return HTML for the text, cut short past the limit."""
    shown = text if len(text) <= limit else f"{text[:limit]}…"
    return f'<bdi class="lm-text">{html.escape(shown)}</bdi>'


def chips(labels: Iterable[str]) -> str:
    """Return HTML for tokens side by side."""
    return "".join(f'<bdi class="lm-token">{html.escape(label)}</bdi>' for label in labels)


def shaded(tokens: pd.DataFrame, sentence: int) -> str:
    """Return HTML for a sentence's tokens as buttons, darker for a higher surprisal."""
    shown, spans = tokens.head(MAX_SHADED_TOKENS), []
    columns = shown[["label", "probability", "surprise", "known", "marker"]]
    for place, label, probability, bits, known, marker in columns.itertuples():
        kinds = "lm-token lm-marker" if marker else "lm-token" if known else "lm-token lm-unknown"
        hint = (
            f"P = {formatting.probability(probability)}, surprisal {formatting.number(bits)} bits"
        )
        spans.append(
            f'<button class="{kinds}" data-token="{sentence}-{place + 1}" dir="auto" '
            f'style="--surprise:{min(bits / DEEPEST_SHADE_BITS, 1):.2f}" '
            f'title="{hint}{"" if known else ", unknown"}">{html.escape(label)}'
            f"{'<sup>∞</sup>' if math.isinf(bits) else ''}</button>"
        )
    if len(tokens) > len(shown):
        spans.append(f"… and {len(tokens) - len(shown):,} more")
    return f'<div class="lm-tokens" dir="auto">{"".join(spans)}</div>'


def card(body: str, facts: Iterable[str], lead: str = "", sources: Sequence[str] = ()) -> str:
    """Return a card of HTML `body`, with plain-text facts below it and sources behind a click."""
    listed = "".join(f"<span>{html.escape(fact)}</span>" for fact in facts if fact)
    if sources:
        more = "".join(f"<div>{html.escape(fact)}</div>" for fact in sources)
        summary = formatting.counted(len(sources), "source")
        listed += f"<details><summary>{summary}</summary>{more}</details>"
    opening = f'<div class="lm-lead">{html.escape(lead)}</div>' if lead else ""
    return (
        f'<div class="lm-card">{opening}<div class="lm-body"><div class="lm-main">{body}</div>'
        f'<div class="lm-facts">{listed}</div></div></div>'
    )


def cards(boxes: Iterable[str]) -> None:
    st.html(f'<div class="lm-cards">{"".join(boxes)}</div>')


def marked_line(before: str, match: str, after: str, source: str = "") -> str:
    """Return HTML for a KWIC line. It wraps, so that no screen is too narrow for it."""
    before, match, after, source = map(html.escape, (before, match, after, source))
    credit = source and f" <small>({source})</small>"
    return f'<div class="lm-line" dir="auto">{before}<mark>{match}</mark>{after}{credit}</div>'


def concordance(lines: Iterable[tuple[str, str, str]]) -> None:
    """Draw KWIC lines, each from its left context, its match and its right context."""
    shown = "".join(marked_line(*line) for line in lines)
    st.html(f'<div class="lm-lines" tabindex="0">{shown}</div>')


def notes(lines: Iterable[str]) -> None:
    if joined := " ".join(filter(None, lines)):
        st.caption(escape(joined))
