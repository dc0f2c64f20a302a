"""The runs of a sweep: their names, their commands, and which are finished."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from arnet.cluster.sweep_file import SPLIT, SweepFile
from arnet.config.config_tree import flatten
from arnet.core.errors import ArnetError
from arnet.core.files import digest_of, write_text
from arnet.core.urls import redacted

MARKER = "finished.txt"
_PREFIXES = {"method": "", SPLIT: "split", "seed_everything": "seed"}
_MAX_NAME_BYTES = 120
# A checkpoint holds none of these but data.root, and that without its credentials.
_SHARED_WITH_THE_TEST = ("data.root", "data.num_workers", "trainer.accelerator", "trainer.devices", "trainer.logger")


@dataclass(frozen=True)
class Stage:
    """The fit or the test of one run.

    Args:
        folder: Where it writes.
        flags: The command's arguments, without those that name the run.
        naming: Those.
        digest: Of all that it was asked to do.
    """

    folder: Path
    flags: list[str]
    naming: list[str]
    digest: str

    @property
    def is_finished(self) -> bool:
        """Whether it has succeeded with these very settings."""
        marker = self.folder / MARKER
        return marker.is_file() and marker.read_bytes().strip() == self.digest.encode()

    def mark_finished(self) -> None:
        """Record its success."""
        write_text(self.folder / MARKER, f"{self.digest}\n")


@dataclass(frozen=True)
class Run:
    """One cell of the grid."""

    name: str
    fit: Stage
    test: Stage | None

    @property
    def is_finished(self) -> bool:
        """Whether nothing is left to do."""
        return self.fit.is_finished and (self.test is None or self.test.is_finished)


def runs_of(sweep: SweepFile, out: Path) -> list[Run]:
    """Every combination, with the last axis changing fastest."""
    runs = [_run(sweep, dict(zip(sweep.axes, cell, strict=True)), out) for cell in product(*sweep.axes.values())]
    name, count = Counter(run.name.casefold() for run in runs).most_common(1)[0]
    if count > 1:
        raise ArnetError(f"{count} runs would share the folder {out / name}: the sweep lists one value twice.")
    return runs


def _run(sweep: SweepFile, cell: dict[str, Any], out: Path) -> Run:
    name = _name(cell)
    split = cell.pop(SPLIT, None)
    settings = {"wandb.group": sweep.name} | sweep.settings | dict(flatten(cell))
    flags = _flags(settings, split)
    # The contents of the user's own files are settings too.
    files = [Path(str(settings[key])) for key in ("config", "method") if key in settings]
    contents = [redacted(path.read_text("latin-1")) for path in files if path.suffix and path.is_file()]
    digest = digest_of([sorted(map(redacted, flags)), contents])
    fit = Stage(out / name, flags, [f"--run_dir={out / name}", f"--wandb.name={name}"], digest)
    if sweep.test is None:
        return Run(name, fit, None)
    shared = {key: value for key, value in settings.items() if key in _SHARED_WITH_THE_TEST or key.startswith("wandb.")}
    flags, folder = _flags(shared | sweep.test, split), out / name / "test"
    naming = [f"--out={folder}", f"--wandb.name={name}-test"]
    return Run(name, fit, Stage(folder, flags, naming, digest_of([digest, sorted(map(redacted, flags))])))


def _flags(settings: dict[str, Any], split: Any) -> list[str]:
    flags = [f"--{key}={_text(value)}" for key, value in settings.items()]
    if any("\0" in flag for flag in flags):
        raise ArnetError("A setting holds a NUL character, which no command can take.")
    return flags if split is None else [flag.replace(SPLIT, _text(split)) for flag in flags]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)


def _name(cell: dict[str, Any]) -> str:
    """Like ``tsm-split1-seed0-lr=0.01``. It depends on this run's values alone, so more values rename nothing."""
    endings = Counter(key.rpartition(".")[2] for key in cell)
    parts = []
    for key, value in cell.items():
        short = key if endings[key.rpartition(".")[2]] > 1 else key.rpartition(".")[2]
        parts.append(_PREFIXES.get(key, f"{short}=") + redacted(_text(value)))
    exact = "-".join(parts) or "run"
    readable = re.sub(r"[^\w.=+-]+", "_", exact).strip("._-").encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return exact if readable == exact else f"{readable}-{digest_of(parts)[:8]}"
