"""Whether a sweep's runs all saw the same videos."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import torch

from arnet.callbacks.checkpoints import LAST
from arnet.commands.sweep_runs import Run, Stage
from arnet.core.errors import ArnetError, listed
from arnet.core.urls import redacted
from arnet.data.dataset import Description
from arnet.data.remote import root_at
from arnet.data.unlabelled import split_without_labels

_TESTED = "were tested"


class _Use(NamedTuple):
    """The videos that one stage of a run read. A `split` of None is the one that ``test`` scores by default."""

    stage: Stage
    root: str
    verb: str
    split: str | None
    fingerprint: str


def check_same_videos(runs: Sequence[Run]) -> None:
    """Refuse runs on videos that their dataset no longer holds, or, where it cannot be read here, that differ."""
    groups: dict[tuple[str, str, str | None], list[_Use]] = {}
    for use in (use for run in runs for use in _uses(run)):
        groups.setdefault((use.root, use.verb, use.split), []).append(use)
    # Runs that must train again come first, since deleting them takes their tests too.
    for root, verb, split in sorted(groups, key=lambda key: key[1] == _TESTED):
        uses = groups[root, verb, split]
        expected = _current_fingerprint(root, split)
        than = f"{redacted(root)} now holds"
        if expected is None:
            newest = max(uses, key=lambda use: use.stage.folder.stat().st_mtime)
            expected = newest.fingerprint
            than = f"in {newest.stage.folder}"
        if stale := [str(use.stage.folder) for use in uses if use.fingerprint != expected]:
            raise ArnetError(
                f"{len(stale)} of the sweep's runs {verb} on other videos than {than}: "
                f"choose another --out, or remove {listed(stale, 3)}."
            )


def _uses(run: Run) -> Iterator[_Use]:
    if origin := _origin(run.fit):
        data = origin["data"]
        root = _flag(run.fit, "data.root") or data["root"]
        training = "unlabelled" if data.get("unlabelled") else "train"
        yield _Use(run.fit, root, "trained", training, origin["dataset_fingerprint"])
        if origin.get("validation_fingerprint") is not None:
            yield _Use(run.fit, root, "validated", "val", origin["validation_fingerprint"])
        if origin.get("second_fingerprint"):
            second = _flag(run.fit, "data.second_root") or data["second_root"]
            yield _Use(run.fit, second, "trained", "train", origin["second_fingerprint"])
    if run.test and run.is_finished:
        with suppress(OSError, ValueError, KeyError):  # the user has moved or edited the report
            report = json.loads((run.test.folder / "report.json").read_bytes())
            root = _flag(run.test, "data.root") or report["dataset"]
            split = _flag(run.test, "data.test_split") or (origin["data"].get("test_split") if origin else None)
            yield _Use(run.test, root, _TESTED, None if split == "null" else split, report["dataset_fingerprint"])


def _origin(fit: Stage) -> dict[str, Any] | None:
    """Mapping the file leaves its weights unread, which matters for a thousand runs."""
    try:
        return torch.load(fit.folder / "checkpoints" / LAST, map_location="cpu", weights_only=True, mmap=True)["arnet"]
    except Exception:  # there is none yet, or it is damaged, which the run's own commands report
        return None


def _flag(stage: Stage, key: str) -> str | None:
    """Unlike a stored address, a flag's has its credentials, and follows a dataset that was moved."""
    return next((flag.partition("=")[2] for flag in stage.flags if flag.startswith(f"--{key}=")), None)


def _current_fingerprint(address: str, split: str | None) -> str | None:
    """Empty if the dataset has no such split. None if it cannot be read, as when only the nodes have it."""
    try:
        root = root_at(address)
        dataset = Description.read(root)
        name = split_without_labels(root, dataset) if split == "unlabelled" else split or dataset.tested_split
    except (ArnetError, OSError):
        return None
    return dataset.splits[name].fingerprint if name in dataset.splits else ""
