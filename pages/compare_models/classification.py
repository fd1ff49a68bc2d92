"""The Classify tab has the class models compete for held-out texts, and for a typed sentence."""

import streamlit as st

from lm_core.analysis.comparison import at_common_size, authorship
from lm_core.base.formatting import percent
from pages.compare_models import choices, pins, predictions, ranking
from pages.server.streams import seen_in_training
from pages.tune.by_file import first_few
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.workspace.choices import MAX_TYPED


def classify(live: LiveWorkspace) -> None:
    if len(models := pins.class_models(live)) < 2:
        _how_to_begin(live)
        return
    predictions.on_held_out(live)
    st.subheader("A sentence of your own", anchor=False)
    sentence = choice(live, st.text_input, "A sentence", choices.AUTHORED, max_chars=MAX_TYPED)
    table = authorship(at_common_size(models, always=True), sentence, seen_in_training)
    if table.chance.notna().any():
        best = table[table["rank"] == 1].model
        st.write(f"Most likely: {' or '.join(map(text.code, best))}")
        known = table[table["rank"].notna()].coverage
        winner, most = known.iloc[0], known.max()
        if winner < most or winner < 0.5:
            other = f", and another model {percent(most)}" if winner < most else ""
            st.warning(
                f"Do not trust this prediction: the winner knows {percent(winner)} of the "
                f"tokens{other}. A model of little text can keep more probability for unknown "
                "ones, and win on those alone."
            )
        axis = Axis("Posterior probability, with an equal prior", format="~%")
        charts.bars(
            table, "model", {"chance": "chance"}, axis, "Each model's chance of being the author"
        )
    shown = table.filter(["rank", "model", table["ranked by"].iloc[0], "chance", "coverage"])
    alt = "The sentence under each model"
    tables.table(shown, "authorship", alt, ranking.FORMATS, lambda: table)
    ranking.caveats(table)


def _how_to_begin(live: LiveWorkspace) -> None:
    st.info(
        "Pin a model for each author, language or sentiment: the one that finds a text likeliest "
        "wins. Pin corpora one by one, or upload several files or a table with a label column, "
        "and pin a model for each in one click."
    )
    training = live.parts.train
    others = (name for file in training.readings for name in file.columns if name != file.column)
    labels = {name.casefold() for name in training.labels}
    unfit = [f"“{name}”" for name in dict.fromkeys(others) if name.casefold() not in labels]
    if unfit and training.unit != "file":
        text.notes([f"Too many different values to be a label column: {first_few(unfit)}."])
