"""However it is started, the server is private."""

import os
import re
import shutil
import socket
import sys
from contextlib import nullcontext

import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from pages.ui import launcher
from tests.protocol import Visitor
from tests.serving import ROOT, free_port, serve, streamlit_command


def test_started_from_another_folder_it_is_on_loopback_with_no_statistics(tmp_path):
    psutil = pytest.importorskip("psutil", reason="needs the dev extra's psutil")
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
    with serve([*command, "--server.headless=true", "--server.port"], cwd=tmp_path) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert Visitor(server).config.gather_usage_stats is False


# Runs the command with every way out replaced by a note in the log. Nothing is opened or requested.
MOCKED = """
import socket, sys, types, webbrowser, ifaddr
def note(kind):
    return lambda *given, **_: print(kind, *given[-1:], flush=True) or 1 / (kind == "OPENED")
webbrowser.open = note("OPENED")
socket.socket.connect = socket.getaddrinfo = note("REQUESTED")
bind = socket.socket.bind
socket.socket.bind = lambda self, address: bind(self, ("127.0.0.1", address[1]))
own = "127.0.0.1", "172.17.0.1", "192.168.1.7"
ips = [types.SimpleNamespace(ip=ip, is_IPv4=True) for ip in own]
ifaddr.get_adapters = lambda: [types.SimpleNamespace(ips=ips)]
if sys.argv[1] == "run":
    from streamlit.web.cli import main
else:
    from pages.ui.launcher import main
main()
"""
OPEN_TO_ALL = ["--server.address=0.0.0.0", "--server.headless=true", "--server.port"]


@pytest.mark.parametrize(
    ("arguments", "opens", "invites"),
    [
        (["--port"], True, False),
        (["run", "app.py", "--server.port"], True, False),
        (["--no-browser", "--port"], False, False),
        (["--host", "0.0.0.0", "--no-browser", "--port"], False, True),
        (["run", "app.py", *OPEN_TO_ALL], False, True),
    ],
)
def test_it_opens_a_browser_prints_its_addresses_and_asks_nobody(
    arguments, opens, invites, tmp_path
):
    with (
        (tmp_path / "log").open("wb") as log,
        serve([sys.executable, "-c", MOCKED, *arguments], log=log, BROWSER="any") as server,
    ):
        visitor = Visitor(server)
        assert ("Invite the class" in visitor.text) == invites
        if invites:
            visitor.set("Invite the class")
            assert f">http://192.168.1.7:{server.port}<" in visitor.text
            assert "data:image/png" in visitor.text
        assert visitor.config.gather_usage_stats is False
    logged = (tmp_path / "log").read_text("utf-8")
    assert f"LM Explorer is at {server.url}/" in logged
    assert (f"OPENED {server.url}/" in logged) == opens
    assert (f"Students can open http://192.168.1.7:{server.port}/" in logged) == invites
    assert "REQUESTED" not in logged and "You can now view" not in logged


@pytest.mark.parametrize(
    ("host", "admitted"), [("localhost", True), ("[::1]", True), ("elsewhere.invalid", False)]
)
def test_on_loopback_only_loopback_names_are_admitted(server, host, admitted):
    with (
        socket.create_connection(("127.0.0.1", server.port)) as own,
        nullcontext() if admitted else pytest.raises(InvalidStatus),
        connect(
            f"ws://{host}:{server.port}/_stcore/stream", sock=own, subprotocols=["streamlit"]
        ) as opened,
    ):
        assert opened.ping().wait(10)


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
@pytest.mark.parametrize("limit", ["-Sn", "-n"])
def test_many_page_loads_with_256_open_files(limit):
    command = [
        "sh",
        "-c",
        f'ulimit {limit} 256; exec "$@"',
        "sh",
        *streamlit_command(ROOT / "app.py"),
    ]
    with serve(command) as server:
        for number in range(int(os.environ.get("LM_EXPLORER_PAGE_LOADS", "150"))):
            visitor = Visitor(
                server, "compare_sentences", f"seed={number + 2}", f"browser-{number}"
            )
            assert "Perplexity" in visitor.text
            if not number:
                visitor.set("Your sentences", "kept")
            visitor.leave()
        assert ">kept<" in Visitor(server, "compare_sentences", "seed=2", "browser-0").text


def test_the_manuals_nginx_recipe_spreads_one_address_and_keeps_each_browser(tmp_path):
    if not shutil.which("nginx"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs nginx on PATH")
    recipe = re.search(
        "```nginx\n(.*?)```", (ROOT / "docs" / "serving.md").read_text("utf-8"), re.DOTALL
    )[1]
    command = [
        sys.executable,
        "-m",
        "pages.ui.launcher",
        "--no-browser",
        "--allow-host",
        "127.0.0.1",
        "--port",
    ]
    secret, port = {"STREAMLIT_SERVER_COOKIE_SECRET": "for this test"}, free_port()
    with serve(command, **secret) as first, serve(command, **secret) as second:
        for usual, own in {
            "8501": first.port,
            "8502": second.port,
            "8080": f"127.0.0.1:{port}",
        }.items():
            recipe = re.sub(rf"\b{usual}\b", str(own), recipe)
        folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy"))
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {folders}"
            f"access_log off; {recipe} }}",
            "utf-8",
        )
        nginx = ["sh", "-c", f"exec nginx -e stderr -c {tmp_path}/nginx.conf"]
        with serve(nginx, port=port) as proxy:
            for number in range(20):
                with requests.Session() as browser:
                    browser.trust_env = False
                    name = browser.get(proxy.url, headers={"Accept": "text/html"}).cookies[
                        "lm_explorer"
                    ]
                visitor = Visitor(proxy, link="view=upload", browser=name)
                visitor.upload("Training text", f"{number}.txt", b"a b c")
                visitor.leave()
                assert f"{number}.txt" in Visitor(proxy, link=visitor.link, browser=name).text
            psutil = pytest.importorskip("psutil", reason="needs the dev extra's psutil")
            for server in (first, second):
                sockets = psutil.Process(server.process.pid).net_connections()
                assert any(each.status == psutil.CONN_ESTABLISHED for each in sockets)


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
