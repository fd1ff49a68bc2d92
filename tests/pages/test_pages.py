"""What the pages do with their controls, and with bad input."""

import gc
import weakref
from dataclasses import replace

import pytest
import streamlit as st

from lm_core import AddK, Interpolation, MaximumLikelihood, train
from lm_core.models.ngram.settings import Settings
from pages.server import cache
from pages.ui.text import escape
from pages.workspace.edits import with_preset
from pages.workspace.saving import save
from pages.workspace.source import Source, load
from pages.workspace.state import PRESETS, Pin, Sampling, Workspace
from tests.pages.driving import (
    VIEWS,
    all_measures,
    arrive,
    bars_of,
    go,
    labelled,
    shown,
    source_of,
    start,
    workspace_of,
)


def sliders(app):
    return [slider.label for slider in (*app.sidebar.slider, *app.sidebar.select_slider)]


def test_tune_shows_the_engines_figures_and_follows_the_sliders(stories):
    app = start("tune")
    labelled(app.slider, "Interpolation weight").set_value(0.6)
    labelled(app.select_slider, "Cut-off").set_value(2).run()
    model = train(stories.train, smoothing=Interpolation(0.6), cutoff=2)
    tried, final = (model.evaluate(part).entropy for part in (stories.development, stories.test))
    assert f"per token {tried:.2f}\n" in shown(app)
    assert all_measures(app).development["Entropy, bits per token"] == f"{tried:.6f}"
    assert f"entropy {final:.2f}," not in shown(app)
    assert "test" not in all_measures(app)
    labelled(app.toggle, "Show test perplexity").set_value(True).run()
    assert f"entropy {final:.2f}," in shown(app)
    assert all_measures(app).test["Entropy, bits per token"] == f"{final:.6f}"


def test_the_best_lambda_does_not_depend_on_the_test_text():
    found = []
    for test in ("a a a", "x y z"):
        source = replace(
            source_of("a b\na c\nb d\na e\n" * 3 + "f\ng\nh"), test=source_of(test).main
        )
        app = start("tune", Workspace(source))
        labelled(app.button, "Find the best λ").click().run()
        found.append(workspace_of(app).settings.smoothing)
        assert "With no development text" in shown(app)
    assert found[0] == found[1] != Interpolation(0.95)


def test_each_order_gets_its_own_lambda_starting_at_its_best():
    app = start("tune")
    before = float(app.metric[0].value)
    labelled(app.slider, "N-gram order").set_value(3).run()
    assert sum("weight λ" in label for label in sliders(app)) == 3
    assert workspace_of(app).settings.values[0] == 0.95
    assert float(app.metric[0].value) < before / 1.5
    labelled(app.selectbox, "Smoothing").set_value("kneser-ney").run()
    assert sliders(app) == ["N-gram order", "Cut-off"]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_sets_every_option(preset):
    app = start("tune", Workspace(settings=Settings(lowercase=True, cutoff=3, rare="pool")))
    labelled(app.button, preset).click().run()
    assert workspace_of(app).settings == PRESETS[preset].settings
    assert workspace_of(app).source.clean == (not preset.startswith("Character"))
    assert "Perplexity" in shown(app)


def test_a_closed_vocabulary_offers_one_more_token():
    app = start("tune", with_preset(Workspace(), "Textbook bigram, add-one"))
    assert app.metric[0].value == "∞"
    labelled(app.button, "Add one to V").click().run()
    assert "∞" not in shown(app)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (Settings(smoothing=Interpolation(1)), "has probability 0, as do"),
        (Settings(cutoff=10**6), "Lower the cut-off"),
        (Settings(vocab_size=10), "Raise V to 2,122"),
    ],
)
def test_extreme_settings_give_a_remedy(settings, message):
    assert message in shown(start("tune", Workspace(settings=settings)))


def test_with_no_weight_on_the_counts_the_perplexity_is_v():
    app = start("tune", Workspace(settings=Settings(smoothing=Interpolation(0))))
    assert all_measures(app).development["Perplexity"] == "2,122.0000"


def test_a_blank_sentence_gets_a_plain_message():
    assert "Type at least one" in shown(start("compare_sentences", Workspace(sentences=" \n")))


@pytest.mark.parametrize("data", [b"", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))])
def test_a_failed_upload_leaves_the_corpus_in_place(data):
    app = start("corpus", Workspace(Source("reviews")), view="upload")
    labelled(app.file_uploader, "Training").set_value([("bad.txt", data, "text/plain")]).run()
    assert "bad.txt" in app.error[0].value
    assert workspace_of(app).source == Source("reviews")
    assert "Film reviews" in shown(go(app, "frequencies"))


def test_a_tables_column_and_label_can_be_chosen():
    app = start("corpus", Workspace(Source("reviews")))
    labelled(app.multiselect, "Keep only").select("positive").run()
    assert "Rows in all 81\nTraining 65" in shown(app)
    labelled(app.selectbox, "Column").set_value("sentiment").run()
    assert "Types 2" in shown(app)


def test_an_exercise_is_trained_on_whole_and_scored_on_typed_text():
    app = start("corpus", view="paste")
    app.text_area[0].set_value("a b c\na b d")
    labelled(app.button, "Use this text").click().run()
    labelled(app.button, "Word unigram").click().run()
    labelled(go(app, "tune").text_area, "Nothing is held out").set_value("a c\ne").run()
    assert "Coverage 80%" in shown(app)
    exact = all_measures(app).development
    assert (exact["Entropy, bits per token"], exact["Coverage"]) == ("6.709899", "80.0000%")


def test_empty_and_cut_off_samples_are_labelled():
    sampling = Sampling(number=30, max_tokens=1)
    text = shown(start("generate", Workspace(source_of("a"), sampling=sampling)))
    assert "Empty" in text
    assert "cut off at the length limit" in text
    assert "⟨" not in text and "&lt;" not in text


def test_step_by_step_draws_and_undoes():
    settings = Settings(order=2, smoothing=MaximumLikelihood())
    app = start("generate", Workspace(source_of("up down"), settings), view="step-by-step")
    labelled(app.button, "Sample a token").click().run()
    assert bars_of(app) == [("down", "100%")]
    labelled(app.button, "Sample a token").click().run()
    labelled(app.button, "Sample a token").click().run()
    assert "The text has ended" in shown(app)
    labelled(app.button, "Undo").click().run()
    labelled(app.button, "Undo").click().run()
    assert ">up<" in shown(app)
    assert ">down<" not in shown(app)


def test_models_that_cannot_be_compared_are_not_ranked():
    app = start("compare_models")
    labelled(app.button, "Pin this").click().run()
    labelled(app.selectbox, "Tokenizer").set_value("characters").run()
    assert "differs from the others in **tokenizer**" in shown(app)
    assert app.dataframe[0].value["rank"].isna().all()


def test_a_different_convention_is_named():
    app = start("worksheets", Workspace(settings=Settings(order=2, smoothing=AddK(1))))
    go(app, "worksheets", "why-is-my-number-different")
    model = train(app.text_area[0].value.splitlines(), order=2, smoothing=AddK(1), markers="none")
    answer = model.evaluate([app.text_area[1].value]).perplexity
    labelled(app.text_input, "Your answer").set_value(f"{answer:.5f}").run()
    assert "would give your number" in shown(app)
    assert "marker" in app.markdown[-1].value


def test_a_bad_link_value_is_reported_once():
    app = arrive(order="2", cutoff="lots")
    assert workspace_of(app).settings.order == 2
    assert "cutoff" not in app.query_params
    assert shown(app).count("cutoff “lots” is not valid") == 1
    assert "is not valid" not in shown(app.run())


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Plain words, it's (fine): 3.5%.", "Plain words, it's (fine): 3.5%."),
        ("a $x$ *b* :smile: -- www.a.b", "a ` $x$ ` ` *b* ` ` :smile: ` ` -- ` ` www.a.b `"),
        ("`x` <b>", "`` `x` `` ` <b> `"),
        ("1. no list", "1\\. no list"),
    ],
)
def test_text_is_escaped_for_markdown(text, markdown):
    assert escape(text) == markdown


@pytest.mark.parametrize("page", VIEWS)
def test_no_view_keeps_a_model_alive_once_the_cache_lets_go(page, monkeypatch):
    downloads = []
    monkeypatch.setattr(st, "download_button", lambda _, make, *__, **___: downloads.append(make))
    app = start(page, Workspace(Source("reviews"), Settings(order=2, cutoff=4)))
    app.session_state["sharing"] = True
    for view in VIEWS[page]:
        counts = weakref.ref(workspace_of(app).model().counts)
        assert shown(go(app, page, view))
        cache.shared.drop_idle(0)
        gc.collect()
        assert counts() is None, view


def test_cleaning_stays_off_only_while_the_character_preset_does():
    app = start("corpus", with_preset(Workspace(), "Character unigram, add-one"))
    labelled(app.selectbox, "Samples and books").set_value("reviews").run()
    assert "(not cleaned)" in shown(app)
    labelled(app.selectbox, "Tokenizer").set_value("words").run()
    assert workspace_of(app).source.clean


@pytest.mark.parametrize("page", ["compare_sentences", "compare_models"])
def test_a_line_of_only_markers_blocks_nothing(page):
    pins = (Pin("Bigram", Source(), Settings(order=2)),)
    app = start(page, Workspace(sentences="<s> </s>\nShe opened the door.", pins=pins))
    assert not app.error
    assert "Perplexity" in shown(app) or app.dataframe


def test_saved_work_is_not_taken_for_a_corpus():
    app = start("corpus", view="upload")
    saved = [("work.zip", save(Workspace()), "application/zip")]
    labelled(app.file_uploader, "Training").set_value(saved).run()
    assert "That is saved work" in shown(app)
    assert workspace_of(app) == Workspace(places={"corpus": "upload"})


@pytest.mark.parametrize(
    ("page", "view", "expected"),
    [
        ("corpus", "", []),
        ("frequencies", "n-grams", []),
        ("frequencies", "bigram-grid", ["Cut-off"]),
        ("frequencies", "tokens", []),
        ("tune", "", ["N-gram", "Interpolation", "Cut-off"]),
        ("worksheets", "", []),
        ("teach", "", []),
    ],
)
def test_only_the_sliders_that_act_are_shown(page, view, expected):
    assert [label.split()[0] for label in sliders(start(page, view=view))] == expected


def test_example_sentences_come_from_the_corpus_until_some_are_typed():
    app = start("compare_sentences", Workspace(Source("reviews")))
    first, jumbled, _ = app.text_area[0].value.splitlines()
    assert first in list(load(Source("reviews")).development)
    assert first != jumbled and sorted(first) == sorted(jumbled)
    typed = Workspace(Source("reviews"), sentences="mine")
    assert start("compare_sentences", typed).text_area[0].value == "mine"


@pytest.mark.parametrize(
    ("page", "view", "file", "words"),
    [
        ("tune", "all-measures", "measures", {"measure"}),
        ("compare_sentences", "ranking", "sentences", {"sentence", "impossible"}),
        ("lessons", "3-perplexity", "product", {"token"}),
    ],
)
def test_downloads_hold_numbers_as_numbers(page, view, file, words, monkeypatch):
    offered = {}
    monkeypatch.setattr(
        st, "download_button", lambda _, make, name, *__, **___: offered.update({name: make})
    )
    start(page, view=view, step="try-it")
    header, row = offered[f"{file}.csv"]().decode("utf-8-sig").splitlines()[:2]
    assert all(f'"{name}"' in header for name in words)
    assert row.count('"') == 2 * len(words)  # only text is quoted
