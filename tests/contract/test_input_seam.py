"""Shared code asks its inputs, and never tests which ones it has. Nor does it write to a DataModule."""

import ast
import re
from fnmatch import fnmatch

import pytest

from tests.support.helpers import REPOSITORY

PACKAGE = REPOSITORY / "arnet"
NAMES = {
    "modality",
    "skeleton",
    "features",
    "fields",
    "boxes",
    "bank",
    "people",
    "sound",
    "flow",
    "compressed",
    "detector",
}
KINDS = re.compile(
    "Frames|GreyFrames|Pictures|Joints|StoredFeatures|StoredFlow|CompressedFields|Boxes|People|Sound|FeatureBank"
)
VALUES = {"skeleton", "depth", "silhouette", "flow", "compressed", "compressed_steps", "npy", "npz"}
ANSWERS = ("self.people", "verdicts.boxes")
"""What a detection task gives, and does not read."""
NOT_SHARED = (
    # The inputs themselves, and what reads their files.
    "data/inputs/*",
    "data/sources/*",
    "data/pack/feature_writer.py",
    "data/video/codecs.py",
    "core/recording.py",
    # The stored settings, and the mapping of a user's settings to them.
    "data/store/packing.py",
    "data/store/dataset.py",
    "data/pack/request.py",
    "data/pack/storage.py",
    "data/pack/summary.py",
    "modules/migrations.py",
    "reports/migrations.py",
    # Components, each of which is made for its inputs.
    "models/*",
    "classical/*",
    "objectives/*",
)


def conditions(tree):
    """An assertion, which narrows a type, chooses nothing."""
    asserted = {part for node in ast.walk(tree) if isinstance(node, ast.Assert) for part in ast.walk(node)}
    for node in set(ast.walk(tree)) - asserted:
        if isinstance(node, ast.If | ast.IfExp | ast.While):
            yield node.test
        elif isinstance(node, ast.comprehension):
            yield from node.ifs
        elif isinstance(node, ast.BoolOp):
            yield from node.values[:-1]
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            yield node.operand
        elif isinstance(node, ast.Compare):
            yield node


def depends_on_an_input(node):
    """Whether the truth of this expression depends on a setting, a name or a class of one input."""
    if isinstance(node, ast.NamedExpr):
        return depends_on_an_input(node.value)
    if isinstance(node, ast.BoolOp):
        return any(map(depends_on_an_input, node.values))
    if isinstance(node, ast.Compare):
        is_lookup = isinstance(node.left, ast.Constant) and isinstance(node.ops[0], ast.In | ast.NotIn)
        sides = [] if is_lookup else [node.left, *node.comparators]
        constants = [each for side in sides for each in getattr(side, "elts", [side]) if isinstance(each, ast.Constant)]
        return any(each.value in VALUES for each in constants) or (
            bool(constants) and any(map(depends_on_an_input, sides))
        )
    if isinstance(node, ast.Attribute):
        return node.attr in NAMES and ast.unparse(node) not in ANSWERS
    if isinstance(node, ast.Subscript):
        return is_setting(node.slice)
    if isinstance(node, ast.Call):
        called = ast.unparse(node.func).rpartition(".")[2]
        if called in ("isinstance", "find"):
            return any(KINDS.fullmatch(word) for word in re.findall(r"\w+", ast.unparse(node.args[-1])))
        return called == "get" and any(map(is_setting, node.args[:1]))
    return isinstance(node, ast.Name) and node.id in ("modality", "skeleton")


def is_setting(node):
    return isinstance(node, ast.Constant) and str(node.value).removeprefix("data.") in NAMES


def lines_that_test_an_input(source):
    return sorted({node.lineno for node in conditions(ast.parse(source)) if depends_on_an_input(node)})


def lines_that_write_to_a_datamodule(source):
    stores = (node for node in ast.walk(ast.parse(source)) if isinstance(getattr(node, "ctx", None), ast.Store))
    written = re.compile(r"(\w+\.)*_?(data|datamodule)\.\w+.*")
    return sorted(
        {
            node.lineno
            for node in stores
            if isinstance(node, ast.Attribute | ast.Subscript) and written.fullmatch(ast.unparse(node))
        }
    )


def places(find, left_out):
    files = [file for file in PACKAGE.rglob("*.py") if not any(fnmatch(file, f"{PACKAGE}/{each}") for each in left_out)]
    assert len(files) > 150
    return [f"{file.relative_to(PACKAGE)}:{line}" for file in sorted(files) for line in find(file.read_text())]


def test_no_shared_code_tests_which_input_it_has():
    assert places(lines_that_test_an_input, NOT_SHARED) == []


def test_nothing_writes_to_a_datamodule():
    assert places(lines_that_write_to_a_datamodule, ()) == []


@pytest.mark.parametrize(
    "line",
    [
        "a = 1 if description.features else 2",
        "a = packing.modality != 'video'",
        "a = not data.inputs.skeleton",
        "a = settings['fields'] and 2",
        "a = [each for each in all if final.get('data.sound')]",
        "a = sample.suffix == 'npy'",
        "a = isinstance(inputs.main, Joints | Frames) or b",
        "a = 1 if inputs.find(Boxes) else 2",
    ],
)
def test_the_scan_sees_a_test(line):
    assert lines_that_test_an_input(line) == [1]


def test_the_scan_sees_a_write():
    source = "data.protocol = a\nself.data.settings['b'] = c\nself.data = data\nd, cli.datamodule.seed = e"
    assert lines_that_write_to_a_datamodule(source) == [1, 2, 4]
