"""Public names and flags may be added, and none may go."""

import pkgutil

import pytest

from tests.contract import public

STORED = public.stored()


def test_each_public_name_imports():
    assert all(pkgutil.resolve_name(name) is not None for name in STORED["importable"])


def test_each_class_is_written_into_configs_by_the_same_path():
    """A new re-export shortens the path, and an old run then refuses to resume."""
    expected = {name: name for name in STORED["classes"]} | STORED["classes written otherwise"]
    assert {name: public.written_path(name) for name in expected} == expected


@pytest.mark.parametrize("command", STORED["flags"])
def test_the_command_keeps_its_flags(command):
    assert set(STORED["flags"][command].split()) - set(public.flags_of(command)) == set()
