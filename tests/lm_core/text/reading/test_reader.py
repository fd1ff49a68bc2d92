import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lm_core import CorpusError, SettingsError
from lm_core.base.paths import APP_FOLDER
from lm_core.text.reading import ENCODINGS, LANGUAGES, MAX_TEXT_BYTES, Upload, read_corpus
from tests.lm_core.text.reading.builders import docx, pdf, word_paragraph, xlsx


def test_paths_folders_and_uploads_are_combined(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "b.csv").write_bytes(b"text,Label\nbee,x\n")
    (tmp_path / "a.txt").write_bytes(b"ant")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    corpus = read_corpus([str(tmp_path), Upload("c.csv", b"TEXT,label\ncat,y\n")], column="text")
    assert list(corpus) == ["ant", "bee", "cat"]
    assert corpus.name == "a.txt and 2 more files"
    assert [reading.file for reading in corpus.readings] == ["a.txt", "sub/b.csv", "c.csv"]
    assert corpus.labels["Label"].to_pylist() == [None, "x", "y"]
    assert list(corpus.select("file", "sub/b.csv")) == ["bee"]


def test_a_missing_file_is_named_without_its_folder(tmp_path):
    with pytest.raises(CorpusError, match=r"^gone\.txt: It cannot be opened") as caught:
        read_corpus(tmp_path / "gone.txt")
    assert tmp_path.name not in str(caught.value)


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(MAX_TEXT_BYTES + 1)
    with pytest.raises(CorpusError, match="200 MB"):
        read_corpus(tmp_path / "big.txt")


@pytest.mark.parametrize("source", [[], None, b"bytes", "a\0b"])
def test_what_is_no_source_is_refused(source):
    with pytest.raises(CorpusError):
        read_corpus(source)


@pytest.mark.parametrize(
    "option",
    [
        {"unit": "word"},
        {"language": "xx"},
        {"encoding": "utf-9"},
        {"encoding": "hex"},
        {"column": 1},
        {"format": "docx"},
        {"separator": ",,"},
        {"header": -1},
    ],
)
def test_an_impossible_option_is_refused(read, option):
    with pytest.raises(SettingsError, match=next(iter(option))):
        read("a.txt", "words", **option)


def test_every_offered_encoding_and_language_works(read):
    for encoding in ENCODINGS:
        assert list(read("a.txt", "words".encode(encoding), encoding=encoding)) == ["words"]
    for language in LANGUAGES:
        assert len(read("a.txt", "Is it here? Yes it is", unit="sentence", language=language)) == 2


def test_threads_do_not_disturb_each_other():
    def files(word):
        return [
            Upload("a.pdf", pdf([[word]])),
            Upload("a.docx", docx(word_paragraph(word))),
            Upload("a.xlsx", xlsx({"A": [["text"], [word]]})),
            Upload("a.html", f"<p>{word}".encode()),
            Upload("a.csv", f"id,text\n1,{word}".encode()),
        ]

    words = [f"word{number}" for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        corpora = list(pool.map(read_corpus, [files(word) for word in words]))
    assert [list(corpus) for corpus in corpora] == [[word] * 5 for word in words]


def test_importing_loads_no_format_library():
    code = "import sys, lm_core.text.reading, lm_core.library; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=APP_FOLDER, text=True)
    heavy = {"chardet", "openpyxl", "pooch", "pypdf", "requests", "selectolax", "sentencex"}
    heavy |= {"ftfy", "striprtf"}
    assert not heavy & set(loaded.split())


@pytest.mark.parametrize("folder", ["inputs", "more-inputs"])
def test_the_awkward_files_give_their_expected_texts(test_data, folder):
    expected = json.loads((test_data / folder / "expected.json").read_bytes())
    found = {}
    for name in expected:
        try:
            found[name] = list(read_corpus(test_data / folder / name))
        except CorpusError:
            found[name] = "CorpusError"
    assert found == expected


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("alice.txt", "Alice’s"),
        ("pride-and-prejudice.txt", "a single man in possession of a good fortune"),
        ("sherlock-holmes.txt", "fiancé"),
        ("die-verwandlung.txt", "unruhigen Träumen"),
        ("test-only/botchan-shift-jis.txt", "夏目漱石"),
    ],
)
def test_novels_become_clean_sentences(test_data, name, phrase):
    corpus = read_corpus(test_data / "corpora" / name)
    text = "\n".join(corpus)
    assert corpus.readings[0].unit == "sentence"
    assert phrase in text
    assert "gutenberg" not in text.lower()
    assert max(map(len, corpus)) < 1100


@pytest.mark.parametrize(
    "name",
    [
        "wiki-en-train.word",
        "wiki-en-test.word",
        "names.txt",
        "shakespeare.txt",
        "test-only/ptb.train.txt",
    ],
)
def test_published_files_of_lines_are_unchanged(test_data, name):
    path = test_data / "corpora" / name
    lines = map(str.strip, path.read_text(encoding="utf-8").split("\n"))
    assert list(read_corpus(path)) == [line for line in lines if line]
