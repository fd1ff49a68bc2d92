"""Altair builds a Vega-Lite specification for each kind of chart, without its data.

Building a chart takes longer than most of our sums, so each is built once and then only fed data.
Columns have fixed names, since Vega reads a dot in a field's name as a path.
"""

import json
from functools import lru_cache
from typing import Any, NamedTuple

import altair as alt

FONT_SIZE = 13
NEUTRAL, NO_VALUE = "#8a8f98", "#d4d4d4"
_LOG_TICKS = [float(f"{digit}e{power}") for power in range(-15, 16) for digit in (1, 2, 5)]
# Categories arrive as "003 label": that keeps their order, and keeps `__proto__` from Vega.
_WITHOUT_PLACE = "slice(datum.value, 4)"


class Axis(NamedTuple):
    title: str
    scale: str = "linear"  # or "log", "zero" (linear, from 0), or "steps" (evenly spaced values)
    format: str = ",.5~r"
    top: float | None = None  # where bars side by side must share a scale


def _scale(axis: Axis) -> alt.Scale:
    if axis.scale == "steps":
        return alt.Scale(type="point", padding=0.3)
    if axis.scale == "log":
        return alt.Scale(type="log", nice=False, padding=10)
    return alt.Scale(zero=axis.scale == "zero")


def _ticks(axis: Axis) -> alt.Axis:
    return alt.Axis(
        title=axis.title,
        format=axis.format,
        tickCount=12 if axis.scale == "log" else 5,
        values=_LOG_TICKS if axis.scale == "log" else alt.Undefined,
        tickMinStep=1 if axis.format == ",d" else alt.Undefined,
        labelAngle=0,
        labelOverlap="greedy",
        labelSeparation=6,
    )


def _categories(title: str | None, **options: Any) -> alt.Axis:
    return alt.Axis(title=title, labelExpr=_WITHOUT_PLACE, labelLimit=220, maxExtent=240, **options)


def _legend(series: tuple[str, ...], symbol: str) -> alt.Legend | None:
    if len(series) < 2:
        return None
    size = 600 if symbol == "stroke" else 120
    in_one_row = 100 + sum(50 + 7 * len(name) for name in series)  # pixels, with the axis
    return alt.Legend(
        title=None,
        orient="top",
        offset=4,
        labelLimit=300,
        symbolType=symbol,
        symbolSize=size,
        columns=alt.expr(f"containerSize()[0] < {in_one_row} ? 1 : 0"),
    )


def _series(series: tuple[str, ...], symbol: str) -> alt.Color:
    colours = alt.Scale(domain=list(series))
    return alt.Color("series:N", scale=colours, legend=_legend(series, symbol))


def _finished(chart: Any, height: int) -> str:
    padding = {"left": 14, "right": 6, "top": 4, "bottom": 8}
    sized = chart.properties(height=height, padding=padding, data=alt.NamedData("unset"))
    styled = sized.configure_axis(labelFontSize=FONT_SIZE, titleFontSize=FONT_SIZE).configure_axisX(
        labelPadding=6, titlePadding=6
    )
    spec = styled.configure_legend(labelFontSize=FONT_SIZE).to_dict(validate=False)
    del spec["data"]
    spec["config"].pop("view", None)
    return json.dumps(spec)


@lru_cache(maxsize=256)
def bars(value: Axis, series: tuple[str, ...], height: int) -> str:
    """Specify horizontal bars, from the columns category, label, series, y and text."""
    chart = alt.Chart().encode(
        y=alt.Y("category:N", axis=_categories(None, labelOverlap=False)),
        x=alt.X(
            "y:Q",
            axis=_ticks(value),
            stack=None,
            scale=alt.Scale(domainMax=value.top or alt.Undefined),
        ),
        tooltip=[alt.Tooltip("label:N", title="for"), alt.Tooltip("text:N", title=value.title)],
    )
    if len(series) > 1:
        chart = chart.encode(yOffset=alt.YOffset("series:N", scale=alt.Scale(domain=list(series))))
    return _finished(chart.mark_bar().encode(color=_series(series, "square")), height)


@lru_cache(maxsize=256)
def curves(x: Axis, y: Axis, series: tuple[str, ...], dots: bool, height: int) -> str:
    """Specify lines, from the columns x, y, series, label, text and current. A click picks an x."""
    across = alt.X("x", type="ordinal" if x.scale == "steps" else "quantitative")
    base = alt.Chart().encode(x=across.scale(_scale(x)).axis(_ticks(x)))
    placed = base.encode(
        y=alt.Y("y:Q", scale=_scale(y), axis=_ticks(y)), color=_series(series, "stroke")
    )
    dashes = alt.Scale(domain=list(series), range=[[1, 0], [7, 4], [2, 3]])
    lines = placed.mark_line(strokeWidth=2.5).encode(
        strokeDash=alt.StrokeDash("series:N", scale=dashes, legend=_legend(series, "stroke"))
    )
    hover = alt.selection_point("hover", on="pointerover", nearest=True, clear="pointerout")
    resting = 0.6 if dots else 0
    points = placed.mark_circle(size=70).encode(
        opacity=alt.when(hover, empty=False).then(alt.value(1)).otherwise(alt.value(resting)),
        tooltip=[alt.Tooltip("label:N", title=x.title), alt.Tooltip("text:N", title=y.title)],
    )
    pick = alt.selection_point("pick", fields=["x"], nearest=True, toggle=False)
    current = base.transform_filter("datum.current").mark_rule(color=NEUTRAL, strokeWidth=2)
    return _finished(alt.layer(current, lines, points.add_params(hover, pick)), height)


@lru_cache(maxsize=8)
def scatter(height: int) -> str:
    """Specify a scatter of labels, from the columns x, y, label and current. Axes mean nothing."""
    scale = alt.Scale(zero=False, nice=False, padding=25)
    base = alt.Chart().encode(
        x=alt.X("x:Q", axis=None, scale=scale),
        y=alt.Y("y:Q", axis=None, scale=scale),
        text="label:N",
    )
    others = base.transform_filter("!datum.current").mark_text(
        fontSize=14, color="currentColor", opacity=0.7
    )
    near = base.transform_filter("datum.current").mark_text(
        fontSize=17, fontWeight="bold", color="#d9730d"
    )
    return _finished(alt.layer(others, near), height)


@lru_cache(maxsize=256)
def heat_map(titles: tuple[str, str, str], low_is_dark: bool, height: int, font_size: int) -> str:
    """Specify a heat map, from column, row, shade (0 to 1, or -1), label, text and current."""
    base = alt.Chart().encode(
        x=alt.X(
            "column:N",
            axis=_categories(
                titles[0], labelAngle=0, orient="top", labelOverlap=False, labelFlush=False
            ),
        ),
        y=alt.Y("row:N", axis=_categories(titles[1], labelOverlap=False)),
        tooltip=[alt.Tooltip("label:N", title="for"), alt.Tooltip("text:N", title=titles[2])],
    )
    blues = alt.Scale(domain=[0, 1], range=["#f7faff", "#4b92f0"], reverse=low_is_dark)
    pick = alt.selection_point("pick", fields=["column", "row"], toggle=False)
    shaded = alt.Color("shade:Q", scale=blues, legend=None)
    cells = base.mark_rect(stroke=NEUTRAL, strokeWidth=0.3).encode(
        color=alt.when(alt.datum.shade < 0).then(alt.value(NO_VALUE)).otherwise(shaded)
    )
    numbers = base.mark_text(fontSize=font_size, color="black").encode(text="text:N")
    current = base.transform_filter("datum.current").mark_rect(
        filled=False, stroke="#c2570c", strokeWidth=4
    )
    return _finished(alt.layer(cells.add_params(pick), numbers, current), height)
