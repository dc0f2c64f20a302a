"""Operations that networks here use, and that torch's exporter lacks."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch
from onnxscript import FLOAT, opset18, script

aten = torch.ops.aten
op: Any = opset18  # its own types do not allow for the constants that it takes
_Matrices = TypeVar("_Matrices", bound=FLOAT)


@script()
def _eliminate(matrix: _Matrices, targets: _Matrices) -> _Matrices:
    rows = op.Concat(matrix, targets, axis=-1)
    size = op.Shape(matrix, start=-1)
    count = op.Squeeze(size)
    numbers = op.Unsqueeze(op.Range(0, count, 1), [1])
    for number in range(count):
        pivot = op.Reshape(number, [1])
        row = op.Gather(rows, pivot, axis=-2)
        row = row / op.Gather(row, pivot, axis=-1)
        rows = op.Where(op.Equal(numbers, pivot), row, rows - op.Gather(rows, pivot, axis=-1) * row)
    return op.Slice(rows, size, op.Shape(rows, start=-1), [-1])


def _solve(matrix: Any, targets: Any, left: bool = True, check_errors: bool = False) -> tuple[Any, Any]:
    """Gauss-Jordan elimination. SVM pooling's matrices are positive definite, so they need no pivoting."""
    return _eliminate(matrix, targets), op.Constant(value_int=0)


def _stable_sort(values: Any, stable: bool = True, dim: int = -1, descending: bool = False) -> tuple[Any, Any]:
    """TopK gives a tie to the lower index."""
    return op.TopK(values, op.Gather(op.Shape(values), [dim]), axis=dim, largest=descending)


TRANSLATIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    aten.linalg_solve_ex.default: _solve,
    aten.sort.stable: _stable_sort,
}
