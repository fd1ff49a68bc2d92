"""The printable report says what the pages say, whatever the model and the text."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from streamlit.testing.v1.element_tree import Widget

from lm_core import AddK, Corpus, Interpolation
from lm_core.base.formatting import number
from lm_core.models.neural import MixtureRecipe, NetworkRecipe, PretrainedRecipe
from lm_core.models.ngram import Settings
from pages.workspace.source import Source
from pages.workspace.state import Pin, Sampling, Workspace
from tests.languages import TEST_FILES
from tests.pages.compare_models.test_predictions import languages, pinned_each
from tests.pages.driving import (
    all_measures,
    cards,
    chart_data,
    go,
    labelled,
    markup,
    shown,
    source_of,
    start,
    workspace_of,
)

BIGRAM = Settings(order=2, smoothing=AddK(0.1), cutoff=1)
NETWORK = NetworkRecipe(cutoff=4, rare="pool", context=2, steps=20)
UNIGRAM = Pin("Unigram", Source(), Settings())


def sections(work):
    """The report's sections by title, after checking that no live control is among them."""
    app = start("report", work)
    assert shown(app) and not app.sidebar.children
    assert [each.label for each in app.main if isinstance(each, Widget)] == [
        "Print, or save as PDF"
    ]
    assert not (app.get("download_button") or app.dataframe or app.expander or app.tabs)
    keys = ((getattr(each, "key", None) or "", each) for each in app.main)
    return {key.removeprefix("section-"): each for key, each in keys if key.startswith("section-")}


def tables(section):
    found = []
    for table in markup(section).css("table"):
        head, *rows = ([cell.text() for cell in row.css("th, td")] for row in table.css("tr"))
        found.append(pd.DataFrame(rows, columns=head))
    return found


def figures(block):
    return [(metric.label, metric.value) for metric in block.metric]


def stated(section):
    lines = (each.value for each in section.get("html") if each.value.startswith("<small>"))
    return [re.sub("<.*?>", "", line) for line in lines]


@pytest.mark.parametrize(
    "work",
    [
        Workspace(settings=BIGRAM, views={"test_figure": True, "unsmoothed": True, "token": 2}),
        Workspace(Source("toy")),
        Workspace(settings=Settings(order=2, smoothing=Interpolation(1))),
        Workspace(Source(development_percent=0), Settings("bpe", merges=30, lowercase=True)),
        Workspace(other_model=NETWORK),
        Workspace(other_model=MixtureRecipe(NETWORK)),
        Workspace(other_model=PretrainedRecipe("local:tiny")),
    ],
    ids=["bigram", "toy", "infinite", "subwords", "network", "mixture", "pretrained"],
)
def test_figures_curves_sentences_and_samples_are_those_on_screen(work, tiny):
    work = replace(work, sentences="door the\nShe opened the door.", sampling=Sampling(2, 7, "", 9))
    found, app = sections(work), start("tune", work)
    assert not any(section.error for section in found.values())
    assert ("Curves" in found) == (work.other_model is None)
    printed = [found[title] for title in ("Perplexity", "Curves") if title in found]
    assert [each for section in printed for each in figures(section)] == figures(app)
    curves = [data.to_csv() for section in printed for data in chart_data(section)]
    assert curves == [data.to_csv() for data in chart_data(app)]
    measures = tables(found["Perplexity"])[-1].set_index("measure")
    assert measures.to_dict() == all_measures(app).to_dict()
    assert cards(found["Samples"]) == cards(go(app, "generate")) != []
    assert cards(found["Typed sentences"]) == cards(go(app, "compare_sentences")) != []


def test_the_commonest_tokens_and_the_corpus():
    found = sections(Workspace(source_of("b a b\nc b a"), Settings(markers="none")))
    bars = chart_data(found["Frequencies"])[0]
    assert list(zip(bars.label, bars.y, strict=True)) == [("b", 3), ("a", 2), ("c", 1)]
    assert figures(found["Corpus"]) == [
        ("Lines in all", "2"),
        ("Training tokens", "6"),
        ("Types", "3"),
    ]
    assert "text.txt" in markup(found["Corpus"]).text()
    assert found["Perplexity"].metric[0].label == "Perplexity on training text"


def test_every_setting_is_given():
    settings = Settings("whitespace", True, 2, Interpolation((0.25, 0.123456)), 3, "pool", 50_000)
    sampling = Sampling(3, 7, "She", 20, 0.7, 5, 0.9)
    views = {"unsmoothed": True}
    found = sections(Workspace(Source(split_seed=77), settings, sampling, views=views))
    assert stated(found["Settings"]) == [
        *("Model: N-gram", "N-gram order: 2", "Smoothing: Interpolation"),
        *("Unigram weight λ₁: 0.25", "Bigram weight λ₂: 0.123456", "Cut-off: 3"),
        *("Tokenizer: Split at spaces", "Lowercase: yes", "Vocabulary size V: A number"),
        *("V: 50000", "Sentence markers: End marker", "Rare tokens: Pool them as ⟨unk⟩"),
    ]
    assert stated(found["Corpus"])[-3:] == ["Development text: 10%", "Test text: 10%", "Seed: 77"]
    assert stated(found["Samples"]) == [
        *("Prompt: She", "No smoothing: yes", "Temperature: 0.7", "Top-k: 5", "Top-p: 0.9"),
        *("Greedy decoding: no", "Draw unknown tokens too: no"),
        *("Samples: 3", "Length limit: 20", "Seed: 7"),
    ]


def test_a_library_corpus_is_credited():
    assert "Model-written for LM Explorer" in shown(start("report"))


@pytest.mark.parametrize(
    ("pin", "views"),
    [
        (UNIGRAM, {"scored_on": "test-2"}),
        (Pin("Reviews", Source("reviews"), Settings()), {}),
        (Pin("Letters", Source(), Settings("characters")), {}),
        (Pin("Wide", Source(), Settings(vocab_size=10**6)), {"common_size": True}),
        (Pin("Other split", Source(split_seed=1), Settings()), {}),
        (Pin("Other split", Source(split_seed=1), Settings()), {"seen_texts": True}),
        (Pin("Saw the development text", Source(development_percent=0), Settings()), {}),
    ],
)
def test_pinned_models_are_ranked_as_on_compare_models(pin, views):
    pins = pin, replace(UNIGRAM, name="Plain")
    work = Workspace(settings=BIGRAM, pins=pins, views=dict(**views))
    printed = tables(sections(work)["Ranking of the models"])[0]
    on_screen = start("compare_models", work).dataframe[0].value
    assert list(printed.model) == list(on_screen.model)
    assert list(printed.perplexity) == [number(value) for value in on_screen.perplexity]
    assert list(printed["rank"]) == [number(value, 0) for value in on_screen["rank"]]


def test_predictions_and_each_files_figures_are_those_on_screen():
    app = pinned_each(languages(TEST_FILES))
    found = sections(workspace_of(app))
    assert labelled(found["Classification"].metric, "Accuracy").value == "100%"
    assert figures(found["Classification"]) == figures(app)
    assert chart_data(found["Classification"])[0].equals(chart_data(app)[0])
    on_screen = go(app, "compare_models", "on-one-text").dataframe[1].value.set_index("model")
    printed = tables(found["Ranking of the models"])[1].set_index("model")
    assert printed.to_dict() == on_screen.map(number).to_dict()


@pytest.mark.parametrize("is_open", [False, True])
def test_the_test_figure_waits_until_it_is_opened(is_open):
    section = sections(Workspace(views={"test_figure": is_open}))["Perplexity"]
    assert ("test" in tables(section)[0]) == is_open
    assert any("393.52" in each.value for each in section.markdown) == is_open


def test_users_text_stays_text():
    tokens = ["<script>x</script>", "</svg>", "שלום", "\uffff", "\x00", "W000", "&lt;", "m" * 9000]
    line = " ".join(tokens)
    source = Source(Corpus.from_texts([f"{line} {n}" for n in range(30)], "<img src=x>"))
    pins = (Pin("<iframe>", source, Settings("whitespace", order=2)),)
    sampling = Sampling(1, prompt="<link>", max_tokens=3)
    found = sections(Workspace(source, Settings("whitespace"), sampling, line, pins))
    assert {"</svg>", "שלום", "W000", "&lt;"} <= set(chart_data(found["Frequencies"])[0].label)
    pages = [markup(section) for section in found.values()]
    assert not any(page.css("script, link, img, iframe, [src], [href]") for page in pages)
    text = " ".join(page.text() for page in pages)
    assert all(name in text for name in ("<img src=x>", "<iframe>", "<link>", tokens[0]))
    assert not any(section.error for section in found.values())


@pytest.mark.parametrize(
    ("work", "title", "reason"),
    [
        (Workspace(source_of("a")), "Curves", "One text is too few"),
        (Workspace(sentences=""), "Typed sentences", "no sentence yet"),
        (Workspace(other_model=PretrainedRecipe()), "Perplexity", "not on this computer"),
        (
            Workspace(pins=(Pin("Gone", Source(), PretrainedRecipe()),)),
            "Ranking of the models",
            "not on this computer",
        ),
    ],
)
def test_a_section_that_cannot_be_computed_says_why_and_the_rest_is_there(work, title, reason):
    found = sections(work)
    assert reason in " ".join(each.value for each in (*found[title].error, *found[title].info))
    assert chart_data(found["Frequencies"])
    assert "import lm_core" in found["To reproduce this"].code[-1].value


def test_a_new_kind_of_model(echo):
    found = sections(Workspace(other_model=echo(), pins=(UNIGRAM,)))
    assert found["Perplexity"].metric
    assert list(tables(found["Ranking of the models"])[0]["rank"]) == ["1", "2"]


def test_the_controls_are_back_after_the_report():
    assert go(start("report"), "tune").slider
