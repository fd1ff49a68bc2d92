"""The report's charts. A curve that does not apply to the model gives nothing."""

from collections.abc import Iterator

from lm_core.analysis import counts
from lm_core.analysis.counts import Sweep
from lm_core.base import jobs
from lm_core.base.formatting import number
from lm_core.models.ngram import Settings
from pages.ui import charts
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.views.report import paper
from pages.views.subwords import MERGES
from pages.views.tuning import CUTOFF, PERPLEXITY, both_texts

TOP_TOKENS, HEIGHT = 15, 230


def commonest(live: LiveWorkspace) -> Iterator[str]:
    own = live.settings
    plain = Settings(own.tokenizer, own.lowercase, markers=own.markers, merges=own.merges)
    top = counts.token_table(plain.build(live.parts.train), limit=TOP_TOKENS)
    if chart := charts.bar_chart(top, "token", {"count": "count"}, Axis("Count", format=",d")):
        cut = f"The tokens are those of “{own.unfitted_tokenizer.title}”."
        yield paper.figure(chart, "How often each occurs in the training text", [cut])


def parameter(live: LiveWorkspace) -> Iterator[str]:
    settings = live.settings
    if not live.has_counts or not settings.parameters:
        return
    last = len(settings.parameters)
    which = min(live.views.parameter or last, last) - 1
    with jobs.taking_turns("Trying values") as report:
        sweep = counts.parameter_curve(live.trial(), which, report)
    varied = settings.parameters[which]
    axis = Axis(varied.label, "log" if varied.logarithmic else "zero", "~g")
    yield _curve(sweep, "value", both_texts(sweep), axis, PERPLEXITY, settings.values[which])


def cutoff(live: LiveWorkspace) -> Iterator[str]:
    settings = live.settings
    if not live.has_counts or settings.unfitted_tokenizer.is_closed:
        return
    with jobs.taking_turns("Trying cut-offs") as report:
        sweep = counts.cutoff_curve(live.trial(settings.order), report)
    series, warning = {"held-out": "perplexity"}, ""
    if settings.size_follows_cutoff:
        series = {"fixed N": "N fixed", "held-out": "N follows the cut-off"}
        warning = "Only points with the same N can be compared."
    yield _curve(sweep, "cut-off", series, CUTOFF, PERPLEXITY, settings.cutoff, warning)


def merges(live: LiveWorkspace) -> Iterator[str]:
    settings = live.settings
    if not live.has_counts or not settings.unfitted_tokenizer.has_merges:
        return
    with jobs.taking_turns("Trying merges") as report:
        sweep = counts.merge_curve(settings, live.parts.train, live.parts.development, report)
    current, series = min(settings.merges, sweep.table.merges.max()), {"bits per byte": "bits"}
    note = "Letter case is kept here." if settings.lowercase else ""
    yield _curve(sweep, "merges", series, MERGES, Axis("Bits per byte"), current, note)


def _curve(
    sweep: Sweep,
    across: str,
    series: dict[str, str],
    x: Axis,
    y: Axis,
    current: float,
    note: str = "",
) -> str:
    """The first series is the one to choose a setting by."""
    chart = charts.curve_chart(sweep.table, across, series, x, y, current, height=HEIGHT)
    (column, name), *others = series.items()
    lines = [f"The chosen setting, {current:g}, has no point."]
    if any(chart.data.get("current", ())):
        lines = [f"The upright grey line is the chosen setting, {current:g}."]
    if lowest := sweep.lowest(column):
        point = f"{number(lowest[column], 3)}, at {lowest[across]:g}"
        lines.append(f"The lowest point drawn{f' for “{name}”' if others else ''} is {point}.")
    alt = f"{y.title} on {sweep.basis.where}" + " and on training text" * ("training" in series)
    return paper.figure(chart, alt, [*lines, note, *sweep.basis.caveats, *sweep.notes])
