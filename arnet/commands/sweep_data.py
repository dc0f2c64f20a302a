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

_VERBS = {"train": "trained", "unlabelled": "trained", "val": "validated", "test": "were tested"}


class _Use(NamedTuple):
    """The videos that one stage of a run read for one purpose, which is a key of `_VERBS`."""

    stage: Stage
    root: str
    purpose: str
    fingerprint: str


def check_same_videos(runs: Sequence[Run]) -> None:
    """Refuse runs on videos that their dataset no longer holds, or, where it cannot be read here, that differ."""
    groups: dict[tuple[str, str], list[_Use]] = {}
    for use in (use for run in runs for use in _uses(run)):
        groups.setdefault((use.root, use.purpose), []).append(use)
    # Runs that must train again come first, since deleting them takes their tests too.
    for root, purpose in sorted(groups, key=lambda key: key[1] == "test"):
        uses = groups[root, purpose]
        expected = _current_fingerprint(root, purpose)
        than = f"{redacted(root)} now holds"
        if expected is None:
            newest = max(uses, key=lambda use: use.stage.folder.stat().st_mtime)
            expected = newest.fingerprint
            than = f"in {newest.stage.folder}"
        if stale := [str(use.stage.folder) for use in uses if use.fingerprint != expected]:
            raise ArnetError(
                f"{len(stale)} of the sweep's runs {_VERBS[purpose]} on other videos than {than}: "
                f"choose another --out, or remove {listed(stale, 3)}."
            )


def _uses(run: Run) -> Iterator[_Use]:
    if origin := _origin(run.fit):
        data = origin["data"]
        root = _flag(run.fit, "data.root") or data["root"]
        yield _Use(run.fit, root, "unlabelled" if data.get("unlabelled") else "train", origin["dataset_fingerprint"])
        if origin.get("validation_fingerprint") is not None:
            yield _Use(run.fit, root, "val", origin["validation_fingerprint"])
        if origin.get("second_fingerprint"):
            second = _flag(run.fit, "data.second_root") or data["second_root"]
            yield _Use(run.fit, second, "train", origin["second_fingerprint"])
    if run.test and run.is_finished:
        with suppress(OSError, ValueError, KeyError):  # the user has moved or edited the report
            report = json.loads((run.test.folder / "report.json").read_bytes())
            root = _flag(run.test, "data.root") or report["dataset"]
            yield _Use(run.test, root, "test", report["dataset_fingerprint"])


def _origin(fit: Stage) -> dict[str, Any] | None:
    """Mapping the file leaves its weights unread, which matters for a thousand runs."""
    try:
        return torch.load(fit.folder / "checkpoints" / LAST, map_location="cpu", weights_only=True, mmap=True)["arnet"]
    except Exception:  # there is none yet, or it is damaged, which the run's own commands report
        return None


def _flag(stage: Stage, key: str) -> str | None:
    """Unlike a stored address, a flag's has its credentials, and follows a dataset that was moved."""
    return next((flag.partition("=")[2] for flag in stage.flags if flag.startswith(f"--{key}=")), None)


def _current_fingerprint(address: str, purpose: str) -> str | None:
    """Empty if the dataset has no such split. None if it cannot be read, as when only the nodes have it."""
    try:
        root = root_at(address)
        dataset = Description.read(root)
        name = split_without_labels(root, dataset) if purpose == "unlabelled" else purpose
    except (ArnetError, OSError):
        return None
    if name == "test" and name not in dataset.splits:
        name = "val"
    return dataset.splits[name].fingerprint if name in dataset.splits else ""
