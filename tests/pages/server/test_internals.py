import re

import pytest
from streamlit import net_util
from streamlit.runtime.state import SafeSessionState

from pages.server import internals
from tests.serving import ROOT


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (net_util, "get_external_ip"),
        (net_util, "get_internal_ip"),
        (SafeSessionState, "on_script_will_rerun"),
    ],
)
def test_a_patch_whose_target_was_renamed_stops_the_start(owner, name, monkeypatch):
    monkeypatch.delattr(owner, name)
    with pytest.raises(RuntimeError, match=f"has no {name}"):
        internals.patch()


def test_no_other_file_names_a_private_module_or_an_element_of_streamlit():
    private = re.compile(r"data-testid|\.st[A-Z]|(from|import) streamlit\.|from streamlit import")
    files = [
        file
        for file in (ROOT / "app.py", *(ROOT / "pages").rglob("*"))
        if file.suffix in (".py", ".js", ".css") and file.parent.name != "internals"
    ]
    assert len(files) > 100
    assert [file.name for file in files if private.search(file.read_text("utf-8"))] == []
