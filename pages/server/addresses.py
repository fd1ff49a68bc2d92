"""The server finds its addresses from this machine's own interfaces, and asks no other host."""

import ipaddress
import os
import threading
import webbrowser
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import ifaddr
import streamlit as st

from pages.server import internals, teacher

LOOPBACK_NAMES = ["localhost", "*.localhost", "127.0.0.1", "::1"]
_EVERYWHERE = ("0.0.0.0", "::", None)


def _is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host or "").is_loopback
    return f".{host}".endswith(".localhost")


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    name = f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath').strip('/')}"


def for_this_computer() -> str:
    host = st.get_option("server.address")
    return _url("127.0.0.1" if host in _EVERYWHERE else host)


def for_students() -> list[str]:
    """Return the URLs that students can open, of which there are none on loopback.

    Home and school networks come before the likes of Docker's 172.17.
    """
    host = st.get_option("server.address")
    if host not in _EVERYWHERE:
        return [] if _is_loopback(host) else [_url(host)]
    found = [
        ipaddress.ip_address(str(ip.ip))
        for each in ifaddr.get_adapters()
        for ip in each.ips
        if ip.is_IPv4
    ]
    usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    return [_url(ip) for ip in sorted(usable, key=lambda ip: ip.startswith("172."))]


def admit_only_loopback_names() -> None:
    """On loopback, allow only loopback host names by default, to prevent DNS rebinding."""
    host = st.get_option("server.address")
    if _is_loopback(host) and not st.get_option("server.allowedHosts"):
        internals.set_option("server.allowedHosts", [*LOOPBACK_NAMES, host])


def announce() -> None:
    own = for_this_computer()
    print(f"LM Explorer is at {own}", flush=True)
    if teacher.keeps_keys():
        own = teacher.address(own)
        print(f"Only the teacher should open {own}", flush=True)
    for url in for_students():
        print(f"Students can open {url}", flush=True)
    # Streamlit takes any Linux without a screen for headless, though BROWSER may name a way.
    is_told = internals.is_set_by_user("server.headless") or not os.environ.get("BROWSER")
    if not (st.get_option("server.headless") and is_told):
        threading.Thread(target=webbrowser.open, args=[own], daemon=True).start()


def to_invite() -> list[str]:
    """Return the addresses for a class. Behind a proxy, only the browser knows the address."""
    own = urljoin(st.context.url or "", ".")
    return for_students() or ([] if _is_loopback(urlsplit(own).hostname or "localhost") else [own])
