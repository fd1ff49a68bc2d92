"""However it is started, the server is private."""

import sys

import pytest

from pages.ui import launcher
from tests.protocol import Visitor
from tests.serving import ROOT, serve


def test_started_from_another_folder_it_is_on_loopback_with_no_statistics(tmp_path):
    psutil = pytest.importorskip("psutil", reason="needs the dev extra's psutil")
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
    with serve([*command, "--server.headless=true", "--server.port"], cwd=tmp_path) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert Visitor(server).config.gather_usage_stats is False


def test_streamlit_looks_up_no_address_outside(monkeypatch):
    from streamlit.web.server.server_util import is_url_from_allowed_origins

    import app  # noqa: F401

    for opener in ("requests.get", "socket.socket"):
        monkeypatch.setattr(opener, lambda *_, **__: pytest.fail("it went to the network"))
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")


@pytest.mark.parametrize("arguments", [["no-such-folder"], ["--port", "70000"]])
def test_the_command_refuses_bad_arguments(arguments, capsys):
    with pytest.raises(SystemExit):
        launcher.parse(arguments)
    assert "error" in capsys.readouterr().err
