import json

import numpy as np
import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.formats.model_file import load_model, pack_model, save_model
from support.tasks import Log


@pytest.mark.parametrize("write", [save_model, pack_model])
def test_a_model_comes_back_the_same(analysis, tmp_path, write):
    model, bags = analysis.model, analysis.dataset.clips()[0]
    write(model, tmp_path / "m.json")
    loaded = load_model(tmp_path / "m.json")
    assert (loaded.rules, loaded.method, loaded.concepts) == (model.rules, model.method, model.concepts)
    assert np.array_equal(loaded.classifier.scores(bags, Log()), model.classifier.scores(bags, Log()))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(version=99), "newer Earmark"),
        (lambda m: m["method"].update(concepts="os.system"), "no concepts method"),
        (lambda m: m["concepts"].pop(), "another model"),
        (lambda m: m["rules"][0]["conditions"][0].update(concept="C99"), "damaged"),
        (lambda m: m["rules"][0]["conditions"][0].update(at_least=3), "damaged"),
        (lambda m: m["rules"][0].update(conditions=[]), "damaged"),
    ],
)
def test_a_changed_description_is_refused(analysis, tmp_path, change, message):
    path = tmp_path / "m.json"
    save_model(analysis.model, path)
    description = json.loads(path.read_text("utf-8"))
    change(description)
    path.write_text(json.dumps(description))
    with pytest.raises(InputError, match=rf"m\.json.*{message}"):
        load_model(path)


def test_pickled_arrays_are_refused(analysis, tmp_path):
    save_model(analysis.model, tmp_path / "m.json")
    np.savez(tmp_path / "m.npz", centres=np.array([{}], object))
    with pytest.raises(InputError, match="pickle"):
        load_model(tmp_path / "m.json")
