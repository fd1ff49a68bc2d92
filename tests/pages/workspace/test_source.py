from dataclasses import replace

import pytest

from lm_core import CorpusError, Upload
from pages.server import quota
from pages.workspace.saving import open_saved, save
from pages.workspace.source import Source, Uploads, load
from pages.workspace.state import Workspace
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


def pasted(text, name="a.txt"):
    return Uploads((Upload(name, text.encode()),))


@pytest.mark.parametrize(
    ("training", "expected"),
    [
        (pasted("one line\nanother line"), ["It ran. It fell."]),
        (pasted("id,text\n1,one row", "a.csv"), ["It ran. It fell."]),
        (pasted("We came. We saw."), ["It ran.", "It fell."]),
    ],
)
def test_held_out_text_is_cut_as_the_training_text_was(training, expected):
    source = Source(training, test=pasted("It ran. It fell."))
    assert list(load(source).test) == expected
    assert list(load(Source(training, typed_held_out="It ran. It fell.")).development) == expected
    reopened = open_saved(save(Workspace(Source(training)))).source
    assert list(load(replace(reopened, test=source.test)).test) == expected


def test_a_file_as_one_text_holds_only_the_chosen_label():
    table = pasted("text,label\na,x\nb,y\nc,x", "a.csv")
    source = Source(table, table, unit="file", label_column="label", label_values=("x",))
    for each in source, open_saved(save(Workspace(source))).source:
        assert [list(part) for part in load(each).parts().values()] == [["a c"], ["a c"]]


def test_a_chosen_separator_reaches_only_held_out_files_of_the_same_kind():
    table, lines = pasted("1:a b", "a.csv"), pasted("at 1:30")
    parts = load(Source(table, table, lines, separator=":", header=0))
    assert [list(part) for part in parts.parts().values()] == [["a b"], ["a b"], ["at 1:30"]]
