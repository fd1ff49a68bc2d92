import pytest

from lm_core import Interpolation
from pages.workspace.saving import save
from pages.workspace.snippet import SAVED_FILE, as_python
from pages.workspace.source import load
from tests.pages.workspace.examples import EXAMPLES, FILES


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_lines_print_the_figures_on_screen(name, tmp_path, monkeypatch, capsys):
    work = EXAMPLES[name]
    monkeypatch.chdir(tmp_path)
    for file, data in (FILES | {SAVED_FILE: save(work)}).items():
        (tmp_path / file).write_bytes(data)
    exec(as_python(work), {})
    model, parts = work.model(), list(load(work.source).parts().values())
    expected = [repr(model.evaluate(part)) for part in parts[1:] or parts]
    writer = model.with_smoothing(Interpolation(1)) if work.views.get("unsmoothed") else model
    expected += [sample.text for sample in work.sampling.draw(writer)]
    assert capsys.readouterr().out.splitlines() == expected
