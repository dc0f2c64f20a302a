"""A seeded run of each kind of method still takes the stored steps, and ends with the stored scores."""

import pytest

from tests.contract import runs


@pytest.fixture(scope="module")
def datasets(tmp_path_factory):
    return runs.unpack(tmp_path_factory.mktemp("contract"))


@pytest.mark.parametrize("case", runs.CASES)
def test_the_run_is_the_stored_one(case, datasets, monkeypatch):
    monkeypatch.chdir(datasets)
    stored = runs.stored(case)
    observed = runs.observe(case)
    assert observed["weights"] == stored["weights"]
    # Before the first update only rounding differs between processors. The updates then magnify it.
    assert observed["losses"][:1] == pytest.approx(stored["losses"][:1], rel=1e-4)
    assert observed["losses"] == pytest.approx(stored["losses"], rel=2e-3)
    assert observed["scores"] == pytest.approx(stored["scores"], abs=2e-3)
