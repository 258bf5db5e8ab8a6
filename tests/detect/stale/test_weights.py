"""The weights in the package were fitted on the training data as it is now."""

from memory_hygiene.lang.languages import DATA
from training.fit_stale import cases, heading


def test_the_weights_match_the_training_data():
    shipped = {file.parent.name: file.read_text("utf-8").partition("\n")[0] for file in DATA.glob("*/weights.txt")}
    assert shipped == {code: heading(some) for code, some in cases().items()}, "Run python training/fit_stale.py"
