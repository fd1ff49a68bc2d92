"""A new kind of model and a new smoothing method reach the pages with no change to them."""

import pytest

from lm_core import train, tune
from lm_core.base.formatting import number
from lm_core.models.ngram import Settings
from pages.workspace.links import from_parameters, link_to
from pages.workspace.saving import open_saved, save
from pages.workspace.source import Source
from pages.workspace.state import Pin, Workspace
from tests.pages.driving import VIEWS, chart_data, go, labelled, shown, start, workspace_of


def test_a_model_without_counts_is_shown_on_the_pages(echo, stories):
    workspace = Workspace(other_model=echo())
    model, app = workspace.model(), start("generate", workspace)
    assert [tab.label for tab in app.tabs] == ["Samples", "Step by step"]
    assert "Echo, weight 0.25" in shown(app)
    assert model.sample(5, seed=1, max_tokens=100)[4].text.split()[0] in shown(app)

    perplexity = model.evaluate(["She opened the door."]).perplexity
    assert f"Perplexity {number(perplexity)}" in shown(go(app, "compare_sentences"))

    labelled(go(app, "compare_models").button, "Pin this").click().run()
    labelled(app.selectbox, "Model").set_value(Settings.kind).run()
    table = app.dataframe[0].value
    assert list(table["rank"]) == [1, 2]
    assert table.perplexity[1] == pytest.approx(model.evaluate(stories.development).perplexity)


@pytest.mark.parametrize("page", VIEWS)
def test_every_view_that_it_is_offered_works(echo, page):
    app = start(page, Workspace(Source("reviews"), other_model=echo()))
    for view in VIEWS[page]:
        assert shown(go(app, page, view))
        assert not app.error


def test_it_goes_into_links_pins_and_saved_work(echo):
    workspace = Workspace(other_model=echo(0.5))
    assert from_parameters(link_to(workspace).parameters) == (workspace, [])
    pinned = Workspace(pins=(Pin("mine", Source(), echo(0.1)),), other_model=echo(0.5))
    assert open_saved(save(pinned)) == pinned


def test_a_new_method_gets_its_slider_curve_link_and_search(dirichlet, stories):
    app = start("tune")
    assert shown(app)
    labelled(app.selectbox, "Smoothing").set_value("dirichlet").run()
    labelled(app.select_slider, "Weight of the lower order μ").set_value(20.0).run()
    assert app.query_params["smoothing"] in ("dirichlet_20", ["dirichlet_20"])
    assert workspace_of(start(smoothing="dirichlet_20")).settings.smoothing == dirichlet(20)

    curve = chart_data(app)[0].query("series == 'Development text'").set_index("x").y
    model = train(stories.train, smoothing=dirichlet(100))
    assert list(curve.index) == [1, 10, 20, 100, 1000, 10_000]
    assert curve[100] == pytest.approx(model.evaluate(stories.development).perplexity)

    labelled(app.button, "Find the best μ").click().run()
    best = tune(model, stories.development).smoothing.mu
    assert workspace_of(app).settings.smoothing.mu == pytest.approx(best, rel=0.05)
    assert float(app.metric[0].value) < curve.min()
    assert "Dirichlet prior" in set(chart_data(go(app, "tune", "methods"))[0].label)
