"""Importing a user's file from beside them."""

import multiprocessing
import sys
from pathlib import Path

import pytest

from arnet.config.checkpoints import open_checkpoint
from arnet.config.user_settings import UserSettings
from arnet.core.errors import ArnetError
from arnet.core.user_code import import_class, importing_from
from tests.support.helpers import last
from tests.support.user_files import forgetting_modules_in


@pytest.fixture(autouse=True)
def forgetful(tmp_path):
    with forgetting_modules_in(tmp_path):
        yield


def test_a_spawned_worker_imports_the_file_and_its_neighbour(tmp_path):
    Path("methods").mkdir()
    Path("methods/mine.py").write_text("class Net:\n def __init__(self):\n  import beside\n")
    Path("methods/beside.py").write_text("raise SystemExit(7)")
    with importing_from(tmp_path, Path("methods")):
        net = import_class("mine.Net")
    worker = multiprocessing.get_context("spawn").Process(target=net)
    worker.start()
    worker.join()
    assert worker.exitcode == 7


def test_nothing_is_left_behind_unless_a_file_was_imported(tmp_path):
    Path("other.py").write_text("")
    Path("videos").mkdir()
    before = list(sys.path), list(sys.meta_path)
    with importing_from(tmp_path, only=["videos"]):
        for name in ("other", "videos"):
            with pytest.raises(ModuleNotFoundError):
                __import__(name)
    assert (sys.path, sys.meta_path) == before


@pytest.mark.parametrize(
    ("file", "text", "class_path", "words"),
    [
        ("mine.py", "", "yours.Net", "no yours.py in the working directory"),
        ("mine.py", "class Net: pass", "mine.Nett", "mine has no class Nett. Did you mean 'Net'"),
        ("mine.py", "class Net: pass", "mine.py:Net", "as mine.Net"),
        ("mine.py", "class Net: pass", "mine.py.Net", "as mine.Net"),
        ("mine.py", "\nclass Net(", "mine.Net", "mine.py, line 2"),
        ("mine.py", "import absent", "mine.Net", "mine.py, line 1: ModuleNotFoundError: No module named 'absent'"),
        ("code.py", "class Net: pass", "code.Net", "another module called code hides code.py"),
    ],
)
def test_a_mistake_is_named(tmp_path, file, text, class_path, words):
    Path(file).write_text(text)
    with importing_from(tmp_path), pytest.raises(ArnetError, match=words):
        import_class(class_path)


def test_a_librarys_optional_import_finds_no_file_beside_the_user(trained):
    """As scikit-learn looks for pandas."""
    Path("optional.py").write_text("")
    setup = open_checkpoint(last(trained), command="test")
    for context in (setup.running(), setup.config.user.importing()):
        with context, pytest.raises(ModuleNotFoundError):
            __import__("optional")


@pytest.mark.parametrize(
    "settings",
    [{"model.network.head": "mine.Head"}, {"trainer.callbacks+": [{"class_path": "mine.A"}]}, {"method": "new.yaml"}],
)
def test_a_file_that_the_user_names_is_found(settings):
    Path("mine.py").write_text("class Head: pass")
    Path("new.yaml").write_text("variants: {other: {model.network.head: mine.Head}}")
    with UserSettings.read(settings).importing():
        assert import_class("mine.Head").__name__ == "Head"
