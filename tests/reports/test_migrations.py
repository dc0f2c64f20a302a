"""What is filled in for the reports of earlier releases."""

import pytest

from arnet.reports.migrations import upgraded


@pytest.mark.parametrize(
    ("old", "unit"),
    [
        ({"settings": {"data.skeleton": "ntu"}, "cost": None}, "poses"),
        ({"settings": None, "cost": {"not_counted": ["the features' extractor"]}}, "features"),
        ({"settings": {}, "cost": {"not_counted": []}}, None),
    ],
)
def test_an_old_report_gets_its_inputs_unit(old, unit):
    assert upgraded({"metrics": {"top1": 0.5}, **old}).get("input_unit") == unit
