"""A message names a setting as its reader wrote it: as a flag in a shell, and as an argument in Python."""

import ast
import re
from pathlib import Path

import pytest

import arnet
from arnet.core.errors import ArnetError, on_command_line, option
from tests.support.helpers import REPOSITORY, fit_arguments, refused, run


@pytest.mark.parametrize(
    ("setting", "in_a_shell", "in_python"),
    [
        (("data.frames",), "--data.frames", "`data.frames`"),
        (("data.frames", 8), "--data.frames 8", "data.frames=8"),
        (("append", True), "--append true", "append=True"),
        (("out", Path("results")), "--out results", 'out="results"'),
    ],
)
def test_a_setting_is_written_as_the_caller_writes_it(setting, in_a_shell, in_python):
    with on_command_line():
        assert option(*setting) == in_a_shell
    assert option(*setting) == in_python


def test_one_mistake_names_a_flag_in_a_shell_and_none_in_python(toy):
    refused(run(*fit_arguments(toy, "run", "--data.cache_gb", 0)), "--data.cache_gb must be above 0")
    with pytest.raises(ArnetError, match=r"^`data\.cache_gb` must be above 0"):
        arnet.VideoDataModule(str(toy), cache_gb=0)


def sentences_with_flags(file):
    """Strings other than docstrings. A lone flag is a word of a command, and backticks quote a whole command."""
    tree = ast.parse(file.read_text())
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    parts = {part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in ast.walk(tree):
        if node in docstrings or node in parts:
            continue
        if isinstance(node, ast.JoinedStr):
            text = "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            text = node.value
        else:
            continue
        unquoted = re.sub(r"`[^`]*`|#SBATCH.*", "", text)
        if " " in unquoted and re.search(r"(?<![\w-])--[a-z]", unquoted):
            yield f"{file.relative_to(REPOSITORY)}:{node.lineno}"


def test_no_message_of_the_library_spells_a_flag():
    package = REPOSITORY / "arnet"
    library = set(package.rglob("*.py")) - {
        package / "cli.py",
        package / "core/errors.py",
        *package.glob("commands/*.py"),
    }
    assert len(library) > 400
    assert [place for file in sorted(library) for place in sentences_with_flags(file)] == []
