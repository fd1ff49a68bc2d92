import pytest

from lm_core import SettingsError
from lm_core.models.ngram.settings import Settings
from lm_core.teaching.findings import FINDINGS
from pages.ui import lesson_files
from pages.workspace.choices import Workspace
from pages.workspace.source import Source, load
from tests.pages.driving import labelled, shown, source_of, start, workspace_of

LESSONS = {path.stem: lesson_files.read(path) for path in lesson_files.files()}
WORKS = {
    "stories": Workspace(),
    "characters": Workspace(settings=Settings("characters")),
    "toy": Workspace(Source("toy")),
    "repeated": Workspace(source_of("a\n" * 13_000)),
}


def explanation(name, work):
    lesson = LESSONS[name]
    parts = load(work.source)
    model = lesson.work(work).model()
    return lesson.explained(FINDINGS[lesson.findings](model, parts))


@pytest.mark.parametrize("name", LESSONS)
def test_an_explanation_quotes_the_corpus_at_hand(name):
    texts = [explanation(name, work) for work in WORKS.values()]
    assert len(set(texts)) == len(WORKS)
    assert not any(slip in text for text in texts for slip in ("nan", "{{", "None", " – "))


@pytest.mark.parametrize(
    ("name", "on_stories", "other", "otherwise"),
    [
        ("1-counting", "follows the law well", "characters", "That is few"),
        ("2-sampling", "round in a circle", "repeated", "reaches the end"),
        ("4-unknown-words", "The model never saw", "repeated", "was lucky"),
        ("5-held-out-text", "the best λ is **1.00**", "repeated", "gets away with"),
        ("6-cut-off", "the model is worse", "repeated", "does not fall"),
        ("7-context", "overfitting", "repeated", "new text"),
        ("8-smoothing", "That is the best here", "repeated", "but here the best is"),
    ],
)
def test_the_text_follows_the_result(name, on_stories, other, otherwise):
    assert on_stories in explanation(name, WORKS["stories"])
    assert otherwise in explanation(name, WORKS[other])


def test_a_lesson_leaves_the_visitors_work_alone():
    work = Workspace(Source("reviews"), Settings(cutoff=2))
    app = start("guided_lessons", work, view="6-cut-off")
    labelled(app.select_slider, "Ignore rare").set_value(30).run()
    labelled(app.toggle, "Use the sample").set_value(True).run()
    assert "Short stories" in shown(app)
    assert workspace_of(app) == work


@pytest.mark.parametrize("slip", [("## Why", "## How"), ("views =", "veiws ="), ("= [", "= ")])
def test_a_slip_in_an_edited_lesson_is_named(slip, tmp_path):
    text = lesson_files.files()[0].read_text(encoding="utf-8")
    (tmp_path / "mine.md").write_text(text.replace(*slip), encoding="utf-8")
    with pytest.raises(SettingsError, match=r"mine\.md needs mending"):
        lesson_files.read(tmp_path / "mine.md")
