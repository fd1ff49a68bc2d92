"""This module unpacks zip, gzip and tar files, in memory and within the limits."""

import gzip
import io
import re
import tarfile
import zipfile

from lm_core.base.errors import CorpusError
from lm_core.text.reading.limits import MAX_ARCHIVE_DEPTH, Budget
from lm_core.text.reading.sources import is_clutter, natural_order
from lm_core.text.reading.upload import Upload, errors_named, reporting_damage

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_ENCRYPTED_FLAG = 1
_MEDIA_TYPES = {
    b"application/epub+zip": "EPUB",
    b"application/vnd.oasis.opendocument.text": "OpenDocument",
}


def unpack(upload: Upload, budget: Budget, depth: int = 0) -> list[Upload]:
    """Return the files inside an archive, at any depth; any other file is returned as it is."""
    with errors_named(upload.name), reporting_damage("archive"):
        members = _members(upload, budget)
        if members is None:
            if not depth:
                budget.spend(len(upload.data), files=1)
            return [upload]
        if depth == MAX_ARCHIVE_DEPTH:
            raise CorpusError(
                f"Archives are nested too deeply: the limit is {MAX_ARCHIVE_DEPTH}. Unpack it."
            )
        if not members:
            raise CorpusError("This archive holds no files. Choose another.")
    members.sort(key=lambda member: natural_order(member.name))
    return [file for member in members for file in unpack(member, budget, depth + 1)]


def zip_format(data: bytes) -> str | None:
    """Return the kind of document stored as this zip, `other`, or `zip` for an archive.

    Return None if the data is not a zip.
    """
    if not data.startswith(_ZIP_STARTS):
        return None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = set(archive.namelist())
        kind = (
            _read_member(archive, archive.getinfo("mimetype"), 100) if "mimetype" in names else b""
        )
    if "[Content_Types].xml" not in names:
        return _MEDIA_TYPES.get(kind.strip(), "other") if kind else "zip"
    if "xl/workbook.xml" in names:
        return "Excel"
    return "Word" if any(name.startswith("word/") for name in names) else "other"


def unzip(data: bytes, budget: Budget, pattern: str = ".*") -> dict[str, bytes]:
    """Return the members whose names match the pattern."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        wanted = [info for info in archive.infolist() if re.fullmatch(pattern, info.filename, re.S)]
        budget.spend(sum(info.file_size for info in wanted), len(wanted))
        members = {
            info.filename: _read_member(archive, info, info.file_size + 1) for info in wanted
        }
    if len(members) < len(wanted):
        raise CorpusError("This archive holds two files of the same name. Zip the folder again.")
    return members


def _members(upload: Upload, budget: Budget) -> list[Upload] | None:
    if upload.data.startswith(b"\x1f\x8b"):
        return [Upload(upload.name, _gunzip(upload.data, budget))]
    if zip_format(upload.data) == "zip":
        members = unzip(upload.data, budget, r".*[^/\\]")
    elif upload.data.startswith((b"ustar\x00", b"ustar  \x00"), 257):
        members = _untar(upload.data, budget)
    else:
        return None
    return [
        Upload(f"{upload.name}/{path}", data)
        for name, data in members.items()
        if not is_clutter(path := name.replace("\\", "/"))  # as some Windows programs write it
    ]


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, most: int) -> bytes:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise CorpusError("This archive is encrypted. Zip the files again without a password.")
    # Only these two methods stop at the size asked for when a header understates the real one.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise CorpusError("This zip uses a rare compression method. Zip it again with Deflate.")
    with archive.open(info) as member:
        return member.read(most)


def _gunzip(data: bytes, budget: Budget) -> bytes:
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        # A gzip file need not state its true size. Seeking measures it and keeps nothing.
        size = stream.seek(budget.bytes_left + 1)
        budget.spend(size)
        stream.rewind()
        return stream.read(size)


def _untar(data: bytes, budget: Budget) -> dict[str, bytes]:
    members = {}
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for info in archive:
            # The tar file itself is counted already, but a sparse member is larger than its bytes.
            budget.spend(info.size if info.issparse() else 0, files=1)
            if info.isfile() and (member := archive.extractfile(info)):
                members[info.name] = member.read()
    return members
