"""``metrics.csv``."""

import csv
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lightning.pytorch.loggers import Logger
from lightning.pytorch.utilities import rank_zero_only

from arnet.core.files import atomic_write

RowKey = tuple[int | None, frozenset[str]]


def row_key(step: int | None, metrics: Mapping[str, Any]) -> RowKey:
    """What tells a logged row from the others of a run."""
    return step, frozenset(metrics)


class MetricsFile(Logger):
    """Appends each logged row at once. Lightning's CSV logger would delete the rows of a resumed run.

    Args:
        path: The file.
        first_step: Rows from this step on are dropped, because a resumed run repeats those steps.
    """

    def __init__(self, path: Path, first_step: int = 0) -> None:
        super().__init__()
        self.path = path
        self._first_step = first_step
        self._columns: list[str] = []

    @property
    def name(self) -> str:
        return ""

    @property
    def version(self) -> str:
        return ""

    @property
    def save_dir(self) -> str:
        return str(self.path.parent)

    def log_hyperparams(self, params: Any, *args: Any, **kwargs: Any) -> None:
        """``config.yaml`` has them."""

    @rank_zero_only
    def log_metrics(self, metrics: Mapping[str, float], step: int | None = None) -> None:
        row = {"step": step, **{name: float(value) for name, value in metrics.items()}}
        if "epoch" in metrics:
            row["epoch"] = int(metrics["epoch"])
        if not row.keys() <= set(self._columns):
            self._rewrite(list(row))
        with self.path.open("a", newline="", encoding="utf-8") as file:
            csv.DictWriter(file, self._columns).writerow(row)

    @rank_zero_only
    def save(self) -> None:
        """Put the rows on the disk, so that a node which fails loses none that its checkpoint covers."""
        if self.path.exists():
            with self.path.open("ab") as file:
                os.fsync(file.fileno())

    def kept_rows(self) -> list[tuple[int, dict[str, float]]]:
        """The step and the metrics of each row that earlier attempts logged before their last checkpoint."""
        rows = ((int(row.pop("step")), row) for row in self._rows())
        return [
            (step, {name: (int if name == "epoch" else float)(cell) for name, cell in row.items()})
            for step, row in rows
            if step < self._first_step
        ]

    def _rows(self) -> list[dict[str, str]]:
        # A full disk or a failed node can leave half a line.
        lines = self.path.read_text(encoding="utf-8").split("\n")[:-1] if self.path.exists() else []
        rows = [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(lines)]
        return [row for row in rows if row.get("step", "").isdecimal()]

    def _rewrite(self, columns: list[str]) -> None:
        rows = self._rows()
        if not self._columns:
            rows = [row for row in rows if int(row["step"]) < self._first_step]
        self._columns = list(
            dict.fromkeys(["epoch", "step", *self._columns, *(name for row in rows for name in row), *columns])
        )
        with atomic_write(self.path, "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, self._columns)
            writer.writeheader()
            writer.writerows(rows)
