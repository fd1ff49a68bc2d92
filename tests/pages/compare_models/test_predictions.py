"""A model for each label, a verdict for each held-out text, and a figure for each file."""

import io
from dataclasses import replace

import pandas as pd
import pytest
import streamlit as st

import lm_core as lm
from lm_core.models.ngram import Settings
from pages.workspace import links
from pages.workspace.edits import with_pin_for_each
from pages.workspace.saving import open_saved, save
from pages.workspace.source import Source, Uploads, load
from pages.workspace.state import MAX_PINS, Pin, Workspace
from tests.languages import MIXED, MIXED_FILE, TEST_FILES, TRAINING_FILES
from tests.pages.driving import chart_data, go, labelled, shown, start, workspace_of

TAB, REVIEWS = "which-model-wrote-this", Source("reviews")


def uploads(texts):
    return Uploads(tuple(lm.Upload(name, text.encode()) for name, text in texts.items()))


def languages(test=None, **options):
    return Source(uploads(TRAINING_FILES), test=test and uploads(test), **options)


def many(number, lines=4):
    return uploads(
        {f"{n}.txt": "".join(f"w{n} x{m}\n" for m in range(lines)) for n in range(number)}
    )


def pin_each(app):
    return labelled(app.button, "Pin a model for each").click().run()


def pinned_each(source, view=TAB, **options):
    return pin_each(start("compare_models", Workspace(source, **options), view))


def names(app):
    return [pin.name for pin in workspace_of(app).pins]


@pytest.fixture
def download(monkeypatch):
    """The table in a download of the page as it was last drawn."""
    offered = {}
    monkeypatch.setattr(
        st, "download_button", lambda _, make, name, *__, **___: offered.update({name: make})
    )
    return lambda name: pd.read_csv(io.BytesIO(offered[f"{name}.csv"]()))


@pytest.mark.parametrize("settings", [Settings(), Settings("bpe", order=2, merges=100)])
def test_the_page_gives_what_the_library_does(settings, download):
    app, parts = pinned_each(REVIEWS, settings=settings), load(REVIEWS)
    models = lm.train_each(parts.train, "sentiment", **vars(settings))
    result = lm.classify(models, parts.development, "sentiment")
    table = download("predictions")
    names = {"verdict": "prediction", "truth": "label", "why no verdict": "why no prediction"}
    assert list(table.columns) == list(result.table.rename(columns=names).columns)
    assert table.filter(like="bits: ").to_numpy() == pytest.approx(result.bits.to_numpy())
    assert f"Accuracy {100 * result.accuracy:.3g}%" in shown(app)
    assert result.deciding_tokens(result.mistakes.index[0]).token[0] + " +" in shown(app)
    assert sorted(map(int, chart_data(app)[0].text)) == sorted(result.confusion.to_numpy().flat)
    assert "Current model" not in list(download("authorship").model)


def test_pinning_again_replaces_those_pins_and_can_be_undone():
    app = pinned_each(REVIEWS, pins=(Pin("positive", REVIEWS, Settings(cutoff=1)),))
    first = workspace_of(app).pins
    assert names(app) == ["positive", "negative", "positive 2"]
    assert "Left out, having been trained on all labels: “positive”" in shown(app)
    labelled(app.slider, "N-gram order").set_value(2).run()
    assert "keep the settings that they had" in shown(app)
    assert [pin.recipe.order for pin in workspace_of(pin_each(app)).pins] == [1, 2, 2]
    assert workspace_of(labelled(app.button, "Undo").click().run()).pins == first


def test_twenty_files_with_a_random_split(download):
    app = pinned_each(Source(many(20, lines=10)))
    assert "Accuracy 100%" in shown(app)
    assert len(download("predictions").filter(like="bits: ").columns) == 20
    assert names(labelled(app.button, "Unpin all").click().run()) == []
    assert len(names(labelled(app.button, "Undo").click().run())) == 20


def test_too_many_values_are_refused():
    app = pinned_each(Source(many(200)))
    assert f"has 200 values, and there is room for {MAX_PINS}" in app.error[0].value
    assert names(app) == []
    rows = "".join(f"a text about thing {n},writer{n % 200}\n" for n in range(400))
    app = start("compare_models", Workspace(Source(uploads({"a.csv": f"text,by\n{rows}"}))), TAB)
    assert "Too many different values to be a label column: “by”" in shown(app)


TABLE = "text,language\n" + "".join(f"{line},{name.title()}\n" for name, line in MIXED)


@pytest.mark.parametrize("test", [TEST_FILES, {"answers.csv": TABLE}], ids=["names", "column"])
def test_the_truth_comes_from_file_names_or_a_column(test, download):
    assert "Accuracy 100%" in shown(pinned_each(languages(test)))
    table = download("predictions")
    expected = sorted((f"{name}.txt", line) for name, line in MIXED)
    assert sorted(zip(table.label, table.text, strict=True)) == expected


def test_a_test_file_that_comes_after_the_pins_is_not_taken_for_one_models(download):
    pins = with_pin_for_each(Workspace(languages()), "file").pins
    app = start("compare_models", Workspace(languages(MIXED_FILE), pins=pins), TAB)
    assert "Accuracy" not in shown(app)
    assert "keep the training text" not in shown(app)
    assert list(download("predictions").prediction) == [f"{name}.txt" for name, _ in MIXED]


def test_training_text_given_as_test_text_has_no_accuracy():
    text = shown(pinned_each(languages(TRAINING_FILES)))
    assert "Accuracy" not in text
    assert "every line with a label was seen in training" in text


def test_pins_of_another_split_say_so():
    pins = with_pin_for_each(Workspace(replace(REVIEWS, split_seed=1)), "sentiment").pins
    app = start("compare_models", Workspace(REVIEWS, pins=pins), TAB)
    assert "keep the training text that they had" in shown(app)


PROSE = {f"{name}.txt": f"{'It is so. ' * 40}{name}." for name in "ab"}
LINES = ["It is. It is so.", *(f"It is number {n}." for n in range(100))]


@pytest.mark.parametrize(("name", "header"), [("t.txt", ""), ("t.csv", "text\n")])
def test_each_line_or_row_gets_one_verdict_beside_its_line(download, name, header):
    source = Source(uploads(PROSE), test=uploads({name: header + "\n\n".join(LINES)}))
    work = workspace_of(pinned_each(source))
    table = download("predictions")
    assert list(table.text) == LINES
    assert list(table["line in the file"]) == [1 + bool(header) + 2 * n for n in range(101)]
    assert list(load(work.source).train) == list(load(source).train)
    assert list(load(open_saved(save(work)).source).test) == LINES


def test_under_pins_made_one_by_one_whole_lines_are_one_click_away(download):
    pins = tuple(Pin(name, Source(uploads({name: PROSE[name]})), Settings()) for name in PROSE)
    source = replace(pins[0].source, test=uploads({"t.txt": "\n".join(LINES)}))
    app = start("compare_models", Workspace(source, pins=pins), TAB)
    assert len(download("predictions")) == len(LINES) + 1
    labelled(app.button, "Classify each line").click().run()
    assert list(download("predictions").text) == LINES
    assert load(workspace_of(app).source).train.unit == "sentence"


def test_labels_that_name_no_model_are_named():
    table = "text,language\n" + "".join(f"{line},{name[:2]}\n" for name, line in MIXED)
    said = shown(pinned_each(languages({"t.csv": table})))
    assert "the labels are “en”, “fr” and “it”, but the models are “english.txt”" in said


def test_corpora_pinned_one_by_one_own_their_held_out_text(download):
    pins = Pin("texts", Source(), Settings()), Pin("critics", REVIEWS, Settings())
    assert shown(start("compare_models", Workspace(REVIEWS, Settings(cutoff=1), pins=pins), TAB))
    table = download("predictions")
    assert list(table.filter(like="bits: ")) == ["bits: texts", "bits: critics"]
    for pin in pins:
        assert list(table.text[table.label == pin.name]) == list(load(pin.source).development)


def test_labels_pinned_one_by_one_do_not_compete_with_the_whole(download):
    pins = tuple(
        Pin(value, replace(REVIEWS, label_column="sentiment", label_values=(value,)), Settings())
        for value in ("positive", "negative")
    )
    assert "Accuracy" in shown(start("compare_models", Workspace(REVIEWS, pins=pins), TAB))
    assert set(download("authorship").model) == {"positive", "negative"}


def test_keeping_only_some_training_files_keeps_all_test_files():
    source = languages(TEST_FILES, label_column="file", label_values=("english.txt", "french.txt"))
    assert len(load(source).test) == len(MIXED)
    assert "leaves out 2 lines whose label names no model" in shown(pinned_each(source))


def test_each_test_file_has_its_own_figure(download):
    source = languages({name: f"{text}\nun the il" for name, text in TEST_FILES.items()})
    app = pinned_each(source, "on-one-text")
    labelled(app.toggle, "Score the seen").set_value(True).run()
    parts, table = load(source), download("models-and-files").set_index(["model", "file"])
    models = lm.train_each(parts.train) | {"Current model": lm.train(parts.train)}
    grid = app.dataframe[1].value.set_index("model")
    assert len(table) == grid.size == 4 * 3
    for (name, file), perplexity in table.perplexity.items():
        expected = models[name].evaluate(parts.test.select("file", file)).perplexity
        assert [perplexity, grid[f"on {file}"][name]] == pytest.approx([expected, expected])
    assert "Perplexity on test text (3 files)" in shown(go(app, "tune"))
    own = list(table.perplexity["Current model"])
    assert list(download("test-files").perplexity) == pytest.approx(own)
    assert "italian-test.txt (3 lines)" in shown(go(app, "corpus"))


def test_links_and_saved_work_keep_the_pins():
    work = with_pin_for_each(Workspace(REVIEWS), "sentiment")
    link = links.link_to(work)
    assert (links.from_parameters(link.parameters), link.typed) == ((work, []), [])
    assert links.from_parameters({"trained-on": "a\nb"})[0] == Workspace()
    work = with_pin_for_each(Workspace(languages(TEST_FILES)), "file")
    for pin, opened in zip(work.pins, open_saved(save(work)).pins, strict=True):
        assert (opened.name, list(opened.model().training)) == (
            pin.name,
            list(pin.model().training),
        )


def test_easiest_and_hardest_downloads_every_text(download):
    start("compare_sentences", view="easiest-and-hardest")
    table = download("easiest-and-hardest")
    assert table.perplexity.is_monotonic_increasing
    assert list(table.sort_values("number").sentence) == list(load(Source()).development)
