"""This folder holds every use of what Streamlit does not document: Python, script and styles.

Check it when the version of Streamlit changes.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from streamlit import config, net_util, runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import RerunException, StopException, get_script_run_ctx
from streamlit.runtime.state import SafeSessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile

Container = DeltaGenerator  # the type that `st.container` returns

_FOLDER = Path(__file__).parent
SCRIPT = (_FOLDER / "browser.js").read_text(encoding="utf-8")
STYLES = "".join(
    (_FOLDER / name).read_text(encoding="utf-8") for name in ("page.css", "report.css")
)


def _context() -> Any:
    return get_script_run_ctx()


def widget_value(key: str) -> Any:
    """Return `st.session_state[key]` in a way that the visitor's next click cannot interrupt."""
    return _context().session_state._state[key]


def take_files(uploaded: Iterable[object]) -> list[UploadedFile]:
    """Return the new uploads, and drop Streamlit's copies, which it would keep for good."""
    context, files = _context(), [file for file in uploaded if isinstance(file, UploadedFile)]
    stored = context.uploaded_file_mgr
    fresh = [file for file in files if stored.get_files(context.session_id, [file.file_id])]
    for file in fresh:
        stored.remove_file(context.session_id, file.file_id)
    return fresh


def connection_id() -> str:
    return str(_context().session_id)


def is_connected(connection: str) -> bool:
    return runtime.exists() and bool(runtime.get_instance().is_active_session(connection))


def is_only_paused(error: BaseException) -> bool:
    """Say whether a run ended at the next click or a lost connection, not at Stop or a crash."""
    if isinstance(error, StopException):
        return not is_connected(connection_id())
    return isinstance(error, RerunException)


def forget_expired_connections() -> None:
    """Drop expired connections' state, which Streamlit does only when another visitor leaves."""
    sessions: Any = runtime.get_instance()._session_mgr
    with sessions._storage_lock:
        sessions._session_storage._cache.expire()


def keep_few_connections(number: int) -> None:
    """Limit how many closed connections Streamlit keeps, since each holds three open files."""
    sessions: Any = runtime.get_instance()._session_mgr
    kept = sessions._session_storage._cache
    sessions._session_storage._cache = type(kept)(maxsize=number, ttl=kept.ttl)


def set_option(name: str, value: object) -> None:
    config.set_option(name, value)


def is_set_by_user(option: str) -> bool:
    return config.is_manually_set(option)


def patch() -> None:
    """Change two habits of Streamlit for which it has no option."""

    def call_them(self: Any, *arguments: Any, **options: Any) -> None:
        with self._lock:
            self._state.on_script_will_rerun(*arguments, **options)

    # It drops a click if the next one arrives just before its callback is called.
    _replace(SafeSessionState, "on_script_will_rerun", call_them)
    # It asks outside hosts for this machine's addresses.
    for lookup in ("get_external_ip", "get_internal_ip"):
        _replace(net_util, lookup, lambda: None)


def _replace(owner: object, name: str, function: object) -> None:
    """Replace a function of Streamlit, and fail if it is gone, lest a rename go unnoticed."""
    if not callable(getattr(owner, name, None)):
        raise RuntimeError(
            f"This version of Streamlit has no {name}, which LM Explorer must replace. "
            "Install the version that requirements.txt names."
        )
    setattr(owner, name, function)
