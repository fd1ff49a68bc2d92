import pytest

from lm_core import CorpusError, Upload
from pages.workspace import quota
from pages.workspace.source import Source, Uploads, load
from tests.pages.workspace.examples import FILES, uploads


def sizes(source):
    return {role: len(part) for role, part in load(source).parts().items()}


def test_with_held_out_files_the_training_file_is_used_whole():
    films, held_out = uploads("films.csv"), uploads("it's held out.txt")
    assert sizes(Source(films)) == {"training": 48, "development": 6, "test": 6}
    assert sizes(Source(films, test=held_out, column="review")) == {"training": 60, "test": 2}


def test_the_chosen_column_and_label_apply_to_held_out_tables_too():
    films = uploads("films.csv")
    source = Source(films, films, column="id", label_column="label", label_values=("-",))
    assert list(load(source).development)[:2] == ["1", "3"]


def test_typed_text_is_held_out_only_where_nothing_else_is():
    assert sizes(Source("toy", typed_held_out="a\n\nb")) == {"training": 3, "development": 2}
    assert sizes(Source(typed_held_out="a")) == sizes(Source())


def test_uploads_past_the_budget_are_refused_until_others_leave(monkeypatch):
    def admit():
        quota.admit([file := Upload("a.txt", bytes(6_000_000))])
        return file

    monkeypatch.setenv("LM_EXPLORER_MEMORY_MB", "30")
    held = admit()
    with pytest.raises(CorpusError, match="Nothing has changed"):
        admit()
    del held
    assert len(admit().data) == 6_000_000


def test_held_out_headers_match_in_any_letter_case():
    shouting = FILES["films.csv"].replace(b"id,review,label", b"ID,Review,LABEL")
    test = Uploads((Upload("test.csv", shouting),))
    source = Source(
        uploads("films.csv"), None, test, column="id", label_column="label", label_values=("-",)
    )
    assert list(load(source).test) == list(load(source).train)


@pytest.mark.parametrize("saved_as", ["cp1250", "utf-8", "utf-16"])
def test_the_chosen_encoding_reaches_a_held_out_file_that_is_not_unicode(saved_as):
    training = Uploads((Upload("a.txt", "żółć".encode("cp1250")),))
    test = Uploads((Upload("b.txt", "łąka".encode(saved_as)),))
    assert list(load(Source(training, test=test, encoding="windows-1250")).test) == ["łąka"]
