"""The report's pinned models, on the text that Compare models scores them on."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from lm_core import LanguageModel, analysis
from lm_core.base.formatting import counted, listed, number, percent
from pages.ui import text
from pages.ui.live import LiveWorkspace
from pages.views import fair_texts, files, pins, verdicts
from pages.views.fair_texts import Candidate
from pages.views.measures import MAY_HAVE_READ
from pages.views.report import paper, setup
from pages.views.report.figures import shows_test
from pages.workspace.held_out import questions
from pages.workspace.source import given_parts, load


def recipes(live: LiveWorkspace) -> Iterator[str]:
    for pin in live.workspace.pins:
        chosen = {"Corpus": load(pin.source).train.name} | setup.reading(pin.source)
        if given_parts(pin.source).held_out:  # the models are all scored on one text, named below
            del chosen["Split"]
        facts = [
            f"{name}: {paper.isolated(str(value))}"
            for name, value in (chosen | setup.options(pin.recipe)).items()
        ]
        yield text.card(f"<strong>{text.plain(pin.name)}</strong>", facts)


def compared(live: LiveWorkspace) -> Iterator[str]:
    if not live.workspace.pins:
        return
    unbuilt = pins.models_of(live)
    models = analysis.at_common_size(unbuilt, live.views.common_size and pins.sizes_differ(unbuilt))
    if not (chosen := _chosen(live, models)):
        yield paper.notes(["There is no held-out text to rank on."])
        return
    scored, seen_by, recurring = chosen.fair
    unit, ranked = chosen.text.unit, not (seen_by and live.views.seen_texts)
    notes = [f"{chosen.label}."]
    if len(chosen.text) < chosen.sample_of:
        notes.append(f"For speed, this is a sample of its {counted(chosen.sample_of, unit)}.")
    if seen_by:
        saw = listed([f"“{paper.isolated(name)}” saw {n:,}" for name, n in seen_by.items()])
        notes.append(f"Of {counted(len(chosen.text), unit)}, {saw} in training, wholly or in part.")
        notes.append("Those are left out." if ranked else "Those are scored too, with no ranking.")
    if recurring:
        notes.append(f"Kept: {counted(recurring, 'short line')} that all the models saw.")
    if not (scored := scored if ranked else chosen.text):
        yield paper.notes([*notes, "Nothing is left to rank on."])
        return
    table = analysis.compare(models, scored, ranked)
    yield paper.notes([*notes, f"Scored on {counted(len(scored), unit)}."])
    yield paper.table(_written(table))
    read_before = [MAY_HAVE_READ] * any(model.training is None for model in models.values())
    yield paper.notes([*_caveats(table), *read_before])
    if len(analysis.files_of(chosen.in_full)) > 1:
        (compared, texts), measure = chosen.for_each_file(table, ranked), table["ranked by"].iloc[0]
        _, grid = files.by_model_and_file(compared, texts, measure)
        yield paper.notes([f"{measure.capitalize()} on each file:"])
        figures = pd.DataFrame(grid, pd.Index(compared, name="Model")).map(number, decimals=3)
        yield from paper.wide_table(figures)


def identified(live: LiveWorkspace) -> Iterator[str]:
    """As “Which model wrote this?” has it, where the pins are of different texts."""
    rivals = pins.rivals(live)
    trainings = {load(pin.source).train.cache_key for pin in rivals.values()}
    if len(trainings) < 2 or not (offered := questions(live.source, rivals)):
        return
    asked = offered[verdicts.chosen_among(live, offered)]
    models = analysis.on_one_vocabulary({name: pin.unbuilt() for name, pin in rivals.items()})
    result = verdicts.judged(rivals, models, asked)
    unit = result.texts.unit
    figures: dict[str, object] = {f"{asked.role.title()} {unit}s": f"{len(result.texts):,}"}
    if result.accuracy is None or result.baseline is None:
        given = result.verdicts.verdict.fillna(analysis.NO_VERDICT).value_counts()
        yield paper.facts(figures | {f"Verdict: {name}": f"{n:,}" for name, n in given.items()})
    else:
        marked = f"{counted(len(result.marked), unit)} with a truth that no model saw"
        figures["Accuracy"] = f"{percent(result.accuracy)}, of {marked}"
        yield paper.facts(figures | {"Majority baseline": percent(result.baseline)})
        yield from paper.wide_table(result.confusion.rename_axis("Truth ↓ Verdict →"))
    yield paper.notes(verdicts.notes_on(result, asked))


def _chosen(live: LiveWorkspace, models: Mapping[str, LanguageModel]) -> Candidate | None:
    """Test text only where the student chose it, has opened its figure, or has no other."""
    found = enumerate(fair_texts.candidates(live, models), start=1)
    candidates = {f"{each.role}-{place}": each for place, each in found}
    if live.views.scored_on in candidates:
        return candidates[live.views.scored_on]
    if live.parts.test and not shows_test(live):
        candidates = {key: each for key, each in candidates.items() if each.role != "test"}
    return candidates[fair_texts.fairest(candidates)] if candidates else None


def _written(table: pd.DataFrame) -> pd.DataFrame:
    measure = table["ranked by"].iloc[0]
    write = partial(number, decimals=2 if measure == "perplexity" else 3)
    gaps = zip(table.low, table.high, strict=True)
    columns = {
        "Model": table.model,
        "Rank": [number(rank, 0) for rank in table["rank"]],
        measure.capitalize(): table[measure].map(write),
        "Gap to best (95%)": ["–" if pd.isna(a) else f"{write(a)} to {write(b)}" for a, b in gaps],
        "Coverage": table.coverage.map(percent),
        "N": table.N.map("{:,}".format),
    }
    return pd.DataFrame(columns)


def _caveats(table: pd.DataFrame) -> Iterator[str]:
    if table["ranked by"].iloc[0] != "perplexity":
        yield "The tokens differ, so the measure is bits per byte."
    elif len(table) > 1:
        yield "N is the one scored at: models of different corpora with the same tokens share one."
    if table.low.notna().any():
        yield "The gap is a paired bootstrap interval: if it holds 0, the gap may be chance."
    for row in table.to_dict("records"):
        name = f"“{paper.isolated(row['model'])}”"
        if row["differs in"]:
            yield f"{name} has no rank: it differs from the others in {row['differs in']}."
        if row["impossible"]:
            yield f"{name} is ∞: it gives “{paper.isolated(row['impossible'])}” probability 0."
