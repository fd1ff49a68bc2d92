"""The report's figures: the model's measures, its ranking of sentences, and its samples."""

from collections.abc import Iterator

import pandas as pd

from lm_core import analysis
from lm_core.base.formatting import counted, number
from pages.ui import text
from pages.ui.live import LiveWorkspace
from pages.views import files
from pages.views.measures import MAY_HAVE_READ, basis_of, measures_of
from pages.views.report import paper
from pages.views.samples import reshaping, sample_cards
from pages.views.sentences import MAX_CARDS, typed_lines


def shows_test(live: LiveWorkspace) -> bool:
    return live.views.test_figure or live.parts.scored_role == "test"


def measures(live: LiveWorkspace) -> Iterator[str]:
    model, parts = live.model, live.parts
    roles = [role for role in parts.parts() if role != "test" or shows_test(live)]
    bases = {role: basis_of(live, role) for role in roles}
    main = bases[parts.scored_role]
    perplexity = number(main.result.perplexity, 3)
    yield f"<p>Perplexity on {main.where}{files.together(main)}: <strong>{perplexity}</strong></p>"
    columns, notes = {}, []
    for role, basis in bases.items():
        found = measures_of(basis.result, parts.train.unit)
        columns[role.title()] = {name: write(value) for name, (value, write) in found.items()}
        notes += [f"{role.title()} text: {caveat}" for caveat in basis.caveats]
        if ngram := analysis.impossible_ngram(basis.result):
            notes.append(f"In {basis.where}, “{paper.isolated(ngram)}” has probability 0.")
    yield paper.table(pd.DataFrame(columns).rename_axis("Measure").reset_index())
    if not live.workspace.recipe.learns:
        notes.append(MAY_HAVE_READ)
    elif not parts.held_out:
        notes.append("Nothing is held out: these figures are for text that the model learnt from.")
    if parts.test and not shows_test(live):
        notes.append("To add the test figures, turn on “Show the test figure” on Tune.")
    if not live.has_counts and model.describe() != live.workspace.recipe.describe():
        notes.append(f"As built, the model is {model.describe()}.")
    size = f"The model knows K = {model.known_tokens:,} of N = {model.vocab_size:,} tokens."
    yield paper.notes([size, *model.notes, *notes])


def sentences(live: LiveWorkspace) -> Iterator[str]:
    if not (lines := typed_lines(live)):
        return
    table = analysis.ranking(live.model, live.model.typed(lines)).table
    is_ranked = table["rank"].notna().any()
    notes = ["The least surprising comes first." if is_ranked else "∞ has no rank."]
    if len(table) > MAX_CARDS:
        notes.append(f"These are the first {MAX_CARDS} of {len(table):,}.")
    yield paper.notes(notes)
    for row in table.head(MAX_CARDS).to_dict("records"):
        facts = [
            f"Perplexity {number(row['perplexity'])}",
            f"{row['unknown']:,} of {counted(row['tokens'], 'token')} unknown",
            row["impossible"] and f"probability 0: {paper.isolated(row['impossible'])}",
        ]
        place = number(row["rank"], 0) + (" (tie)" if row["tied"] else "")
        yield text.card(text.plain(row["sentence"], 1000), facts, place)


def samples(live: LiveWorkspace) -> Iterator[str]:
    sampling = live.sampling
    how = "Always the likeliest (greedy)" if sampling.greedy else reshaping(sampling)
    chosen = {
        "Prompt": sampling.prompt or "None",
        "Reshaped by": how or "Nothing",
        "Seed": sampling.seed,
        "Length limit": counted(sampling.max_tokens, "token"),
    }
    if live.workspace.recipe.learns:
        chosen["Draw unknown tokens too"] = "Yes" if sampling.unknown else "No"
    yield paper.facts(chosen)
    yield from sample_cards(sampling.table(live.model))
