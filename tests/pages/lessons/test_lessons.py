import random
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from lm_core import AddK, Interpolation, SettingsError, WittenBell, train
from lm_core.models.ngram.settings import Settings
from lm_core.tokens import TOKENIZERS, Words
from pages.lessons import lesson_files
from pages.workspace.source import Source
from pages.workspace.state import Workspace
from tests.pages.driving import (
    chart_data,
    labelled,
    open_step,
    operate_at_random,
    shown,
    source_of,
    start,
    workspace_of,
)
from tests.reference import random_texts

LESSONS = {path.stem: lesson_files.read(path) for path in lesson_files.files()[:9]}  # of counts
WORKS = {
    "stories": Workspace(),
    "characters": Workspace(settings=Settings("characters")),
    "toy": Workspace(Source("toy")),
    "repeated": Workspace(source_of("a\n" * 13_000)),
}


NUMBER = re.compile(r"(?<![\w.])(\d[\d,]*(?:\.(\d+))?(?:e-?\d+)?)(%?)")


def why(app):
    return open_step(app, "Why").tabs[2].markdown[0].value


def explanation(name, work):
    return why(start("lessons", work, name))


def drawn_numbers(app):
    """All that “Try it” shows: in its text, its formulas, its tables and its charts."""
    text = re.sub(r" \\times 10\^\{(-?\d+)\}", r"e\1", shown(app)).replace("{,}", ",")
    numbers = [slider.value for slider in app.slider]
    for table in (*chart_data(app), *(frame.value for frame in app.dataframe)):
        numbers += table.select_dtypes("number").to_numpy(float).ravel().tolist()
        text += table.select_dtypes(exclude="number").to_csv(sep=" ")
    for written, _, percent in NUMBER.findall(text):
        numbers.append(float(written.replace(",", "")) / (100 if percent else 1))
    return np.array([*numbers, len(re.findall('class="lm-card"', text)) - 1])  # and the samples


def assert_why_quotes_try_it(app, name):
    drawn = drawn_numbers(open_step(app, "Try it"))
    assert not app.error, app.error[0].value
    wording = re.sub(r"\{%.*?%\}|\{\{.*?\}\}", "", LESSONS[name].explanation)
    text = re.sub(r"(`+) .*? \1|\d+ different texts|over 99.9%|under 0.001%", "", why(app))
    quoted = set(NUMBER.findall(text)) - set(NUMBER.findall(wording))
    for written, decimals, percent in quoted:
        scale = 100 if percent else 1
        value = float(written.replace(",", ""))
        margin = value / 1000 if "e" in written else 0.551 * 10.0 ** -len(decimals)
        assert (np.abs(drawn * scale - value) <= margin).any(), (name, written, text)


@pytest.mark.parametrize("name", LESSONS)
@pytest.mark.parametrize("seed", range(8))
def test_every_figure_in_why_is_one_that_try_it_drew(name, seed):
    rng = random.Random(f"{name} {seed}")
    source = source_of("\n".join(random_texts(rng, rng.choice([2, 5, 60]))))
    if seed % 2:
        role = rng.choice(["development", "test"])
        source = replace(source, **{role: source_of("\n".join(random_texts(rng, 4))).main})
    source = {0: Source(), 2: Source("toy")}.get(seed, source)
    app = start("lessons", Workspace(source, Settings(rng.choice(list(TOKENIZERS)))), name)
    assert_why_quotes_try_it(app, name)
    operate_at_random(app.sidebar, rng, avoid=("Lesson", "Vocabulary"))
    assert_why_quotes_try_it(app, name)


@pytest.mark.parametrize("name", ["4-unknown-words", "6-cut-off", "8-smoothing"])
def test_why_quotes_try_it_on_the_wikipedia_pair(name, wikipedia_pair):
    assert_why_quotes_try_it(start("lessons", Workspace(wikipedia_pair), name), name)


def test_each_quoted_figure_is_the_right_one(stories):
    def perplexity(**options):
        return train(stories.train, **options).evaluate(stories.development).perplexity

    words = Counter(token for text in stories.train for token in Words().tokenize(text))
    once = sum(count == 1 for count in words.values())
    pooled = {"rare": "pool", "vocab_size": None}
    door = train(stories.train).evaluate(["She opened the door."])
    trigram = train(stories.train, order=3, smoothing=WittenBell())
    expected = {
        "1-counting": [
            f"has {words.total():,} tokens, of which {len(words):,} are",
            f"{once:,} of those occur only once",
            f"The first is ` . `, with a count of {words['.']}",
        ],
        "2-sampling": ["Your 4 samples hold 4 different"],
        "3-perplexity": [
            f"**perplexity**, {door.perplexity:.2f}",
            f"**entropy**, {door.entropy:.2f}",
        ],
        "4-unknown-words": [
            f"is {perplexity(smoothing=AddK(1), vocab_size=10**6):,.2f}. **Interpolation**",
            f"is {perplexity(vocab_size=10**6):,.2f}. Interpolation beats",
        ],
        "5-held-out-text": [
            f"λ = **0.85**, with a perplexity of {perplexity(smoothing=Interpolation(0.85)):.2f}."
        ],
        "6-cut-off": [
            f"from {perplexity(**pooled):.2f} with no cut-off to "
            f"{perplexity(**pooled, cutoff=100):.2f} at a cut-off of 100",
            "is lowest, {:.2f}, at a cut-off of {}.".format(
                *min((perplexity(rare="pool", cutoff=c), c) for c in (0, 1, 2, 3, 5, 7, 10))
            ),
        ],
        "7-context": [
            f"| {trigram.evaluate(stories.train).perplexity:.2f} "
            f"| {trigram.evaluate(stories.development).perplexity:.2f} |"
        ],
        "8-smoothing": [
            f"has a perplexity of {perplexity(order=3, smoothing=AddK(1)):,.2f}",
            f"It gives {perplexity(order=3):.2f}",
        ],
    }
    for name, phrases in expected.items():
        text = " ".join(explanation(name, Workspace()).split())
        assert [phrase for phrase in phrases if phrase not in text] == [], text


@pytest.mark.parametrize("name", LESSONS)
def test_an_explanation_quotes_the_corpus_at_hand(name):
    texts = [explanation(name, work) for work in WORKS.values()]
    # The lesson on tokens brings its own, so it says the same of the stories as characters.
    assert len(set(texts)) == len(WORKS) - (name == "9-tokens")
    assert not any(slip in text for text in texts for slip in ("nan", "{{", "None", " – "))


@pytest.mark.parametrize(
    ("name", "on_stories", "other", "otherwise"),
    [
        ("1-counting", "close to what the law says", "characters", "That is fewer"),
        ("2-sampling", "round in a circle", "repeated", "reaches the end"),
        ("4-unknown-words", "The model never saw", "repeated", "was lucky"),
        ("5-held-out-text", "the right end of the curve", "repeated", "gets away with"),
        ("6-cut-off", "a cut-off can really help", "repeated", "no cut-off on the curve"),
        ("7-context", "overfitting", "characters", "has not taken over"),
        ("8-smoothing", "That is the best here", "repeated", "but here the best is"),
    ],
)
def test_the_text_follows_the_result(name, on_stories, other, otherwise):
    assert on_stories in explanation(name, WORKS["stories"])
    assert otherwise in explanation(name, WORKS[other])


def test_a_lesson_leaves_the_visitors_work_alone():
    work = Workspace(Source("reviews"), Settings(cutoff=2))
    app = start("lessons", work, view="6-cut-off")
    labelled(open_step(app, "Try it").select_slider, "Cut-off").set_value(30).run()
    labelled(app.toggle, "Use the sample").set_value(True).run()
    assert "Short stories" in shown(app)
    after = workspace_of(app)
    assert replace(after, views=work.views, places={}, lessons={}) == work
    assert after.lessons == {"6-cut-off": {"cutoff": "30"}}


@pytest.mark.parametrize("slip", [("## Why", "## How"), ("views =", "veiws ="), ("= [", "= ")])
def test_a_slip_in_an_edited_lesson_is_named(slip, tmp_path):
    text = lesson_files.files()[0].read_text(encoding="utf-8")
    (tmp_path / "mine.md").write_text(text.replace(*slip), encoding="utf-8")
    with pytest.raises(SettingsError, match=r"mine\.md needs mending"):
        lesson_files.read(tmp_path / "mine.md")


@pytest.mark.parametrize("name", LESSONS)
def test_why_answers_the_prediction(name):
    app, verdicts = start("lessons", view=name), []
    assert "You predicted" not in why(app)
    for answer in LESSONS[name].answers:
        labelled(open_step(app, "Predict").button, answer).click().run()
        verdicts.append(why(app).splitlines()[0])
        assert f"You predicted “{answer}”" in verdicts[-1]
    (right,) = (a for a, v in zip(LESSONS[name].answers, verdicts, strict=True) if "Right" in v)
    assert sum(f"The answer here is “{right}”" in v for v in verdicts) == len(verdicts) - 1


def test_the_right_answer_follows_the_corpus():
    for work, is_right in (("stories", True), ("repeated", False)):
        app = start("lessons", WORKS[work], "1-counting")
        labelled(app.button, "About half").click().run()
        assert ("Right" in why(app)) == is_right
