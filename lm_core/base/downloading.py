"""This module downloads a file whose size and checksum are known, within a deadline."""

import time
from pathlib import Path
from typing import Any

from lm_core.base.errors import CorpusError
from lm_core.base.threads import Progress

SILENCE_SECONDS, DEADLINE_SECONDS = 15, 45
BUSY_STATUSES, RETRIES = (429, 502, 503, 504), 2


def download(url: str, sha256: str, size: int, path: Path, progress: Progress) -> bytes:
    """Return the bytes at `path`, fetched first if missing or damaged. Errors name the cause."""
    import pooch
    import requests
    import urllib3

    deadline = time.monotonic() + DEADLINE_SECONDS
    retry = urllib3.Retry(
        RETRIES,
        connect=0,
        read=False,
        other=0,
        status_forcelist=BUSY_STATUSES,
        backoff_factor=0.5,
        raise_on_status=False,
        respect_retry_after_header=False,
    )

    def fetch(url: str, temporary: str, _pooch: Any) -> None:
        with requests.Session() as session, Path(temporary).open("wb") as file:
            session.mount(url, requests.adapters.HTTPAdapter(max_retries=retry))
            with session.get(url, stream=True, timeout=SILENCE_SECONDS) as response:
                response.raise_for_status()
                # Unlike `read`, this returns as soon as anything arrives, however little.
                while file.tell() <= size and (
                    data := response.raw.read1(1 << 16, decode_content=True)
                ):
                    file.write(data)
                    progress(min(file.tell() / size, 1))
                    if time.monotonic() > deadline:
                        raise requests.Timeout

    try:
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent, downloader=fetch)
        return path.read_bytes()
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise CorpusError(_cause(error)) from error


def _cause(error: Exception) -> str:
    import requests
    import urllib3

    match error:
        case requests.HTTPError(response=requests.Response(status_code=status)):
            verdict = "is busy" if status in BUSY_STATUSES else "refused the request"
            return f"its site {verdict} (status {status}). Try again later."
        case requests.exceptions.SSLError():
            return (
                "its site's certificate could not be checked. The network may want you to sign in, "
                "or this computer's clock or certificates may be out of date."
            )
        case requests.exceptions.ProxyError():
            return (
                "the proxy that this computer uses did not pass the request on. Check its settings."
            )
        case requests.Timeout() | urllib3.exceptions.TimeoutError():
            return "its site did not answer in time. Try again later, or choose a sample."
        case urllib3.exceptions.HTTPError():
            return "the connection broke off. Try again."
        case requests.RequestException():
            return (
                "its site cannot be reached, so this computer may be offline. Connect and try "
                "again, or choose a sample, which needs no download."
            )
        case ValueError():
            return (
                "what arrived does not match its checksum. "
                "The network may want you to sign in; do that, and try again."
            )
    return "the cache folder cannot be used. Set LM_EXPLORER_CACHE to one that can be written to."
