"""The printable report says what the pages say, whatever the model and the text."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from selectolax.lexbor import LexborHTMLParser

from lm_core import AddK, Corpus, Interpolation, KneserNey
from lm_core.base.formatting import number
from lm_core.models.neural import MixtureRecipe, NetworkRecipe, PretrainedRecipe
from lm_core.models.ngram import Settings
from pages.report import sections
from pages.report.sections import paper
from pages.workspace.choices import ViewChoices
from pages.workspace.source import Source
from pages.workspace.state import Pin, Sampling, Workspace
from tests.languages import TEST_FILES
from tests.lm_core.models.neural.tiny_models import write_model
from tests.pages.driving import (
    NOT_A_NUMBER,
    chart_data,
    go,
    labelled,
    source_of,
    start,
    workspace_of,
)
from tests.pages.views.test_verdicts import languages, pinned_each

BIGRAM = Settings(order=2, smoothing=AddK(0.1), cutoff=1)
NETWORK = NetworkRecipe(cutoff=4, rare="pool", context=2, steps=20)
UNIGRAM = Pin("Unigram", Source(), Settings())
FAILED = "could not be computed"


def sections(work, address=""):
    page = LexborHTMLParser(sections.as_html(work, address).decode())
    assert not page.css("script, link, img, iframe, [src], [href]")
    assert not NOT_A_NUMBER.search(page.body.text(separator=" "))
    return {section.css_first("h2").text(): section for section in page.css("section")}


def words(found):
    return re.sub("[\u2068\u2069]", "", " ".join(each.text() for each in found.values()))


def table_in(section):
    head, *rows = ([cell.text() for cell in row.css("th, td")] for row in section.css("tr"))
    return pd.DataFrame(rows, columns=head).set_index(head[0])


def cards(node):
    parts = ".lm-main", ".lm-facts span"
    return [[card.css_first(part).text() for part in parts] for card in node.css(".lm-card")]


def cards_on(app):
    return cards(LexborHTMLParser("".join(each.value for each in app.main.get("html"))))


def test_verdicts_and_each_files_figures_are_those_on_screen():
    app = pinned_each(languages(TEST_FILES))
    found = sections(workspace_of(app))
    assert labelled(app.metric, "Accuracy").value == "100%"
    assert "Accuracy100%, of 5 lines" in found["Which model wrote each text"].text()
    confusion = table_in(found["Which model wrote each text"])
    assert confusion.to_numpy().astype(int).diagonal().tolist() == [2, 2, 1]
    on_screen = go(app, "compare_models", "On one text").dataframe[1].value.set_index("model")
    printed = table_in(found["The models on one text"].css("table")[1])
    assert printed.to_dict() == on_screen.map(number, decimals=3).to_dict()


@pytest.fixture
def tiny_model(tmp_path, monkeypatch):
    folder = write_model(tmp_path / "tiny", max_position_embeddings=512)
    monkeypatch.setenv("LM_EXPLORER_MODELS", str(folder))


@pytest.mark.parametrize(
    "work",
    [
        Workspace(settings=BIGRAM, views=ViewChoices(test_figure=True)),
        Workspace(Source("toy")),
        Workspace(settings=Settings(order=2, smoothing=Interpolation(1))),
        Workspace(Source(development_percent=0), Settings("bpe", merges=30, lowercase=True)),
        Workspace(other_model=NETWORK),
        Workspace(other_model=MixtureRecipe(NETWORK)),
        Workspace(other_model=PretrainedRecipe("local:tiny")),
    ],
    ids=["bigram", "toy", "infinite", "subwords", "network", "mixture", "pretrained"],
)
def test_figures_sentences_and_samples_are_those_on_screen(work, tiny_model):
    work = replace(work, sentences="door the\nShe opened the door.", sampling=Sampling(2, 7, "", 9))
    found, app = sections(work), start("tune", work, "All measures")
    assert FAILED not in words(found)
    assert f"{app.metric[0].label}: {app.metric[0].value}" in found["Figures"].text()
    on_screen = app.dataframe[0].value.set_index("measure").iloc[:-1].rename(columns=str.title)
    assert table_in(found["Figures"]).to_dict() == on_screen.to_dict()
    assert cards(found["Samples"]) == cards_on(go(app, "generate"))
    ranked = [figure for _, figure in cards_on(go(app, "compare_sentences"))]
    assert [figure for _, figure in cards(found["Typed sentences"])] == ranked
    assert ("Perplexity against the smoothing" in found) == (work.other_model is None)


@pytest.mark.parametrize("settings", [BIGRAM, Settings("bpe", order=2, merges=30)])
def test_the_curves_are_those_of_tune(settings, monkeypatch):
    drawn, figure = [], paper.figure
    monkeypatch.setattr(paper, "figure", lambda *given: drawn.append(given[0]) or figure(*given))
    work = Workspace(settings=settings, views=ViewChoices(parameter=1))
    assert words(sections(work)).count("grey line is the chosen setting") == 2
    for printed, on_screen in zip(drawn[1:], chart_data(start("tune", work))[:2], strict=True):
        for column in ("x", "y", "current"):
            assert list(printed.data[column]) == list(on_screen[column])


def test_the_commonest_tokens_and_the_corpus():
    found = sections(Workspace(source_of("b a b\nc b a"), Settings(markers="none")))
    labels = [label.text() for label in found["The commonest training tokens"].css("svg text")]
    assert [label for label in labels if label.isalpha()] == ["Count", "b", "a", "c"]
    assert table_in(found["Corpus"]).loc["text.txt", "Texts"] == "2"
    assert "6, 3 different" in words(found)
    assert "Nothing is held out" in words(found)


def test_every_setting_is_given():
    settings = Settings("whitespace", True, 2, Interpolation((0.25, 0.123456)), 3, "pool", 50_000)
    found = sections(Workspace(Source(split_seed=77), settings))
    assert [value.text() for value in found["Settings"].css("dd")][1:] == [
        *("Split at spaces", "Yes", "2", "Interpolation", "0.25", "0.123456", "3"),
        *("Pool them as ⟨unk⟩", "50,000", "End marker"),
    ]
    assert "10% development, 10% test, seed 77" in words(found)
    assert "Model-written for LM Explorer" in words(found)


@pytest.mark.parametrize(
    ("pin", "views"),
    [
        (UNIGRAM, {"scored_on": "test-2"}),
        (Pin("Reviews", Source("reviews"), Settings()), {}),
        (Pin("Letters", Source(), Settings("characters")), {}),
        (Pin("Wide", Source(), Settings(vocab_size=10**6)), {"common_size": True}),
        (Pin("Other split", Source(split_seed=1), Settings()), {}),
        (Pin("Other split", Source(split_seed=1), Settings()), {"seen_texts": True}),
    ],
)
def test_pinned_models_are_ranked_as_on_compare_models(pin, views):
    work = Workspace(settings=BIGRAM, pins=(pin, replace(UNIGRAM, name="Plain")))
    work = replace(work, views=ViewChoices(**views))
    printed = table_in(sections(work)["The models on one text"])
    on_screen = start("compare_models", work).dataframe[0].value
    assert list(printed.index) == list(on_screen.model)
    assert list(printed.Perplexity) == [number(value) for value in on_screen.perplexity]
    assert list(printed.Rank) == [number(value, 0) for value in on_screen["rank"]]


def test_the_test_text_stays_closed_until_it_is_opened():
    # This model saw all of the development text, so only the test text could rank it.
    work = Workspace(pins=(Pin("More", Source(development_percent=0), Settings()),), sentences="")
    closed = sections(work)
    assert list(table_in(closed["Figures"])) == ["Training", "Development"]
    assert "Nothing is left to rank on" in words(closed)
    opened = sections(replace(work, views=ViewChoices(test_figure=True)))
    assert "Test" in table_in(opened["Figures"])
    assert "Test text of" in opened["The models on one text"].text()


def test_users_text_stays_text():
    tokens = ["<script>x</script>", "</svg>", "שלום", "\uffff", "\x00", "W000", "&lt;", "m" * 9000]
    line = " ".join(tokens)
    source = Source(Corpus.from_texts([f"{line} {n}" for n in range(30)], "<img src=x>"))
    pins = (Pin("<iframe>", source, Settings()),)
    sampling = Sampling(1, prompt="<link>", max_tokens=3)
    found = sections(Workspace(source, Settings("whitespace"), sampling, line, pins))
    labels = {label.text() for label in found["The commonest training tokens"].css("svg text")}
    assert {"</svg>", "שלום", "\uffff", "W000", "&lt;", f"{'m' * 15}…"} <= labels
    assert all(name in words(found) for name in ("<img src=x>", "<iframe>", "<link>", tokens[0]))
    assert FAILED not in words(found)


@pytest.mark.parametrize(
    ("work", "reason"),
    [
        (Workspace(source_of("a")), "One text is too few"),
        (Workspace(other_model=PretrainedRecipe()), "Download it first"),
        (Workspace(pins=(Pin("Gone", Source(), PretrainedRecipe()),)), "Download it first"),
    ],
)
def test_a_part_that_cannot_be_computed_says_why_and_the_rest_is_there(work, reason):
    found = sections(work)
    assert reason in words(found)
    assert found["The commonest training tokens"].css("svg")


def test_a_new_kind_of_model(echo):
    found = sections(Workspace(other_model=echo(), pins=(UNIGRAM,)))
    assert FAILED not in found["Figures"].text() + found["The models on one text"].text()


def test_a_slow_report_is_prepared_first_and_never_stale(monkeypatch):
    app = start("tune", Workspace(settings=Settings(order=2, smoothing=KneserNey())))

    def offered():
        app.session_state["sharing"] = True
        buttons = [*app.run().button, *app.get("download_button")]
        return [each.label for each in buttons if "report" in each.label]

    assert offered() == ["Printable report"]
    monkeypatch.setattr(sections, "QUICK_BYTES", 1000)
    assert offered() == ["Prepare printable report"]
    labelled(app.button, "Prepare printable").click()
    assert offered() == ["Printable report"]
    labelled(app.slider, "N-gram order").set_value(3)
    assert offered() == ["Prepare printable report"]
