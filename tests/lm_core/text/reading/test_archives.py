import gzip
import io
import struct
import tarfile
import tracemalloc
import zipfile

import pytest

from lm_core.text.reading import MAX_TEXT_BYTES, limits
from tests.lm_core.text.reading.builders import docx, word_paragraph, zipped

MEGABYTE = b"a" * 10**6


def test_nested_archives_are_read_in_natural_order_without_clutter(read):
    members = {
        "10.csv.gz": gzip.compress(b"id,text\n1,ten\n"),
        "2.zip": zipped({"inner.docx": docx(word_paragraph("two"))}),
        "folder/": "",
        "__MACOSX/._2.zip": b"\0\5",
        "folder/~$draft.docx": b"\0",
    }
    corpus = read("all.zip", zipped(members))
    assert list(corpus) == ["two", "ten"]
    assert corpus.label_values("file") == ["all.zip/10.csv.gz", "all.zip/2.zip/inner.docx"]


def test_a_compressed_tar_file(read):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        info = tarfile.TarInfo("./texts/a.txt")
        info.size = 5
        archive.addfile(info, io.BytesIO(b"hello"))
    assert list(read("a.tgz", buffer.getvalue())) == ["hello"]


def test_one_bad_file_among_many_is_named(refusal):
    assert "a.zip/b.txt" in refusal("a.zip", zipped({"a.txt": "fine", "b.txt": bytes(range(256))}))


def with_header_field(data, offset, value):
    """The zip with a field of its last directory entry overwritten."""
    position = data.rindex(b"PK\x01\x02") + offset
    return data[:position] + value + data[position + len(value) :]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"some words " * 50)[:-12], "damaged"),
        (zipped({"a.txt": "words"})[:-30], "damaged"),
        (zipped({}), "no files"),
        (with_header_field(zipped({"a.txt": "words"}), 8, b"\1"), "encrypted"),
        (zipped({"a.txt": "words"}, zipfile.ZIP_BZIP2), "compression method"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_archive_is_refused_with_its_cause(refusal, data, cause):
    assert cause in refusal("archive", data)


def test_archives_nest_only_so_deep(read, refusal):
    data = b"words"
    for _ in range(limits.MAX_ARCHIVE_DEPTH):
        data = gzip.compress(data)
    assert list(read("a.gz", data)) == ["words"]
    assert "too deeply" in refusal("a.gz", gzip.compress(data))


def test_too_many_files_are_refused(refusal):
    members = {f"{number}.txt": "a" for number in range(limits.MAX_FILES + 1)}
    assert "too many files" in refusal("a.zip", zipped(members, zipfile.ZIP_STORED))


def test_the_size_limit_is_for_all_files_together(read, refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2_500_000)
    members = {f"{number}.gz": gzip.compress(MEGABYTE) for number in range(2)}
    assert len(read("a.zip", zipped(members))) == 2
    assert "too large" in refusal("a.zip", zipped({**members, "3.txt": MEGABYTE}))


def zip_bomb(name, *others):
    buffer = io.BytesIO(zipped(dict.fromkeys(others, "<a/>")))
    with (
        zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as member,
    ):
        for _ in range(MAX_TEXT_BYTES // len(MEGABYTE) + 1):
            member.write(MEGABYTE)
    return buffer.getvalue()


BOMBS = {
    "a.gz": lambda: gzip.compress(MEGABYTE) * 1000,
    "a.zip": lambda: zip_bomb("a.txt"),
    "a.docx": lambda: zip_bomb("word/document.xml", "[Content_Types].xml"),
    "a.xlsx": lambda: zip_bomb("xl/workbook.xml", "[Content_Types].xml"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_before_memory_is_spent(refusal, name):
    attempts = {"200 MB": BOMBS[name]()}
    if name != "a.gz":
        attempts["damaged"] = with_header_field(attempts["200 MB"], 24, struct.pack("<I", 100))
    tracemalloc.start()
    try:
        for cause, data in attempts.items():
            assert cause in refusal(name, data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < MAX_TEXT_BYTES / 10


def test_files_with_nothing_to_read_do_not_fail_the_others(read, refusal):
    members = {
        "a\\one.txt": "the only text",
        "a\\Thumbs.db": b"\xd0\xcf\x11\xe0",
        "a/Icon\r": b"\0\1",
        "a/blank.csv": " \n",
        "a/page_files/x.js": "let a = 1",
        "a/photo.JPG": b"\xff\xd8\xff",
    }
    corpus = read("a.zip", zipped(members))
    assert list(corpus) == ["the only text"]
    assert [note.split("/")[-1] for note in corpus.readings[0].removed] == [
        f"{name}”, which holds no text" for name in ("blank.csv", "x.js", "photo.JPG")
    ]
    assert "no text" in refusal("a.zip", zipped({"empty.txt": ""}))
