"""With --keep-keys, only a browser that has opened the teacher's address gets any answer."""

import io
import re
import sys
import zipfile
from contextlib import contextmanager

import pytest
import requests

from pages.server import teacher
from pages.ui import launcher
from tests.pages.ui.test_starting import MOCKED
from tests.protocol import Visitor
from tests.serving import serve

SHARED = {launcher.SHARED_SECRET: "0123456789abcdef" * 2}
KEY = "sheet=key&sheet-exercises=counts-probabilities-cutoff-perplexity-merges"
DIAGNOSIS = "view=why-is-my-number-different&answer=3"


@contextmanager
def keeping(folder, **environment):
    """The server, its secret and all that it printed. No browser is really opened."""
    command, log = [sys.executable, "-c", MOCKED, "--keep-keys", "--port"], folder / "log"
    with log.open("wb") as file, serve(command, log=file, BROWSER="any", **environment) as server:
        Visitor(server).leave()
        printed = log.read_text("utf-8")
        yield server, re.search(r"teacher should open \S+=(\w{32})", printed)[1], printed


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    with keeping(tmp_path_factory.mktemp("kept"), **SHARED) as running:
        yield running


def get(server, query):
    with requests.Session() as http:
        http.trust_env = False
        return http.get(f"{server.url}/?{query}", allow_redirects=False)


def visit(server, link, secret=None):
    cookie = "" if secret is None else f"; {teacher.COOKIE}={secret}"
    return Visitor(server, "worksheets", link, browser=cookie)


def all_sent(visitor):
    assert not visitor.crashed
    return "".join(map(str, visitor.deltas.values()))


def has_a_key(visitor):
    return "answer key</h1>" in all_sent(visitor)


def downloads(visitor):
    return [widget.label for widget in visitor.widgets if widget.kind == "download_button"]


def test_the_printed_address_is_opened_marks_the_browser_and_leads_on(kept):
    server, secret, printed = kept
    assert f"OPENED {server.url}/?teacher={secret}" in printed
    answer = get(server, f"teacher={secret}")
    assert (answer.status_code, answer.headers["Location"]) == (303, "/")
    assert answer.cookies[teacher.COOKIE] == secret
    assert "HttpOnly" in answer.headers["Set-Cookie"]
    assert has_a_key(visit(server, KEY, secret))
    assert downloads(visit(server, "view=class-set", secret)) == ["Download the class set"]
    assert "with V = " in visit(server, DIAGNOSIS, secret).text


@pytest.mark.parametrize("wrong", ["", "0" * 32, "%C3%A9%FF"])
def test_another_address_marks_nothing(kept, wrong):
    answer = get(kept[0], f"teacher={wrong}")
    assert (answer.status_code, answer.text) == (403, teacher.REFUSAL)
    assert teacher.COOKIE not in answer.cookies


@pytest.mark.parametrize("cookie", [None, "", "0" * 32])
def test_a_student_gets_the_sheet_and_no_answer(kept, cookie):
    server, secret, _ = kept
    student = visit(server, KEY, cookie)
    assert "worksheet</h1>" in all_sent(student)
    assert not has_a_key(student) and secret not in all_sent(student)
    assert downloads(student) == ["Download to print"]
    for link in ("view=class-set", DIAGNOSIS):
        student = visit(server, link, cookie)
        assert "kept for the teacher" in student.text
        assert downloads(student) == ["Download to print"] * (link != DIAGNOSIS)
        assert not has_a_key(student) and "with V = " not in student.text
        assert "Sheets" not in [widget.label for widget in student.widgets]


def test_the_teachers_link_and_saved_work_hold_no_secret_and_open_no_key(kept):
    server, secret, _ = kept
    own = visit(server, KEY, secret)
    own.set("Copy link")
    assert secret not in all_sent(own) + own.link
    own.set("Save, open and export")
    saved = own.download("Save my work")
    archive = zipfile.ZipFile(io.BytesIO(saved))
    assert not any(secret.encode() in archive.read(name) for name in archive.namelist())
    student = visit(server, "")
    student.set("Save, open and export")
    student.upload("Open saved work", "work.zip", saved)
    assert "sheet=key" in student.link and not has_a_key(student)


def test_processes_share_a_teacher_only_if_they_share_the_cookie_secret(kept, tmp_path):
    _, secret, _ = kept
    with keeping(tmp_path, **SHARED) as (second, _, _):
        assert has_a_key(visit(second, KEY, secret))
    with keeping(tmp_path) as (alone, own, _):
        assert has_a_key(visit(alone, KEY, own))
        assert not has_a_key(visit(alone, KEY, secret))


def test_a_short_cookie_secret_is_refused(monkeypatch, capsys):
    monkeypatch.setenv(launcher.SHARED_SECRET, "a-long-random-string")
    launcher.parse([])
    with pytest.raises(SystemExit):
        launcher.parse(["--keep-keys"])
    assert "32 random characters" in capsys.readouterr().err


def test_without_the_option_everyone_has_the_keys(server):
    assert has_a_key(visit(server, KEY))
    assert get(server, "teacher=any").status_code == 200
