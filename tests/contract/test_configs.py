"""Every method still resolves to its stored config."""

import pytest

from tests.contract import configs


def in_make_test(case):
    return " " not in case or case.endswith("--scale tiny")


def is_off(value):
    return value is None or value is False or value in ([], {})


def is_harmless(key, before, now):
    """A new setting that is off changes no run, nor does an argument that a release of Lightning or torch adds."""
    of_a_library = key.startswith(("trainer.", "optimizer."))
    if before == configs.ABSENT:
        return of_a_library or is_off(now)
    return now == configs.ABSENT and of_a_library and is_off(before)


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(
            case, id=case.replace(" --", "-").replace(" ", "-"), marks=[] if in_make_test(case) else pytest.mark.proof
        )
        for case in configs.stored_cases()
    ],
)
def test_the_config_is_the_stored_one(case):
    stored = configs.stored(case)
    changed = configs.differences(stored, configs.resolve(case))
    pairs = {key: (stored.get(key, configs.ABSENT), now) for key, now in changed.items()}
    assert {key: pair for key, pair in pairs.items() if not is_harmless(key, *pair)} == {}


def test_every_method_variant_and_recipe_is_stored():
    assert sorted(configs.stored_cases()) == sorted(configs.shipped_cases())
