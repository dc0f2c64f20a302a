"""A benchmark's test videos, answered in the file that its server takes."""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import cast

import numpy as np
import torch

from arnet.config.checkpoints import spelled_as
from arnet.core.errors import ArnetError, is_on_command_line, listed, option
from arnet.core.files import atomic_write
from arnet.core.labels import LabelSpace
from arnet.core.messages import say
from arnet.core.outputs import check_replaceable
from arnet.data.pack.skipped import TABLE
from arnet.data.sources.benchmarks.submissions import LAYOUTS, Answers
from arnet.data.store.dataset import DESCRIPTION, Description, Split
from arnet.modules.predictions import ClassPrediction, Prediction


class Submission:
    """A benchmark's file of answers. Whatever would spoil it is refused here, before hours of scoring.

    Args:
        path: Where to write it.
        sources: What is to be scored, which must be one packed dataset.
        labels: The model's classes.
        declared: What the server wants declared about the method.
    """

    def __init__(self, path: Path, sources: Sequence[str | Path], labels: LabelSpace, declared: str | None) -> None:
        root = Path(sources[0])
        argument = option("submission" if is_on_command_line() else "out")
        description = Description.read(root) if len(sources) == 1 and (root / DESCRIPTION).exists() else None
        if not description or not description.benchmark or "unlabelled" not in description.splits:
            raise ArnetError(
                f"A submission needs one dataset of test videos: pack them with {option('format', 'BENCHMARK')} and "
                f"{option('for_submission', True)}."
            )
        if (benchmark := description.benchmark) not in LAYOUTS:
            raise ArnetError(
                f"{root} is from {benchmark}, but arnet writes submissions for {listed(list(LAYOUTS), 9)}."
            )
        self._path = path
        self._layout = LAYOUTS[benchmark]
        self._split = Split(root, "unlabelled")
        if path.suffix.lower() != self._layout.suffix or path.is_dir():
            raise ArnetError(f"{path} does not suit {benchmark}, whose submission is a {self._layout.suffix} file.")
        if path.resolve().is_relative_to(root.resolve()):
            raise ArnetError(f"{path} lies in the dataset {root}: write it elsewhere.")
        self._declared = self._layout.declare(declared)
        self._labels, self._columns = self._match_classes(root, description, labels)
        if benchmark == "epic55" and set(self._split.subsets()) != {"seen", "unseen"}:
            raise ArnetError(f"{root} lacks one of the test lists S1 and S2, and a submission needs both.")
        if skipped := self._split.summary.skipped:
            lack = f"{skipped} of the listed videos were unusable, as {root / TABLE} says"
            if self._layout.needs_every_video:
                raise ArnetError(f"{lack}, and {benchmark}'s scorer refuses a submission without them.")
            say(f"{lack}, so the submission lacks them.")
        counts = Counter(map(self._layout.video_id, self._split.video_names))
        if repeated := [video for video, count in counts.items() if count > 1]:
            raise ArnetError(f"{root} has several clips of {repeated[0]}, which a submission cannot tell apart.")
        if check_replaceable(path, self._is_earlier, f"a submission of arnet's for {root}", argument):
            say(f"This replaces the earlier submission {path}.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise ArnetError(f"{path} cannot be written ({error.strerror}).") from error

    def _is_earlier(self, path: Path) -> bool:
        """The layout is the benchmark's and can bear no mark, so this asks for the dataset's videos in its order."""
        ids = map(self._layout.video_id, self._split.video_names)
        places = {video: place for place, video in enumerate(ids)}
        parts = [[places[video] for video in videos] for videos in _answered_videos(path)]
        return sum(map(len, parts)) == len(places) and all(part == sorted(part) for part in parts)

    def _match_classes(self, root: Path, description: Description, ours: LabelSpace) -> tuple[LabelSpace, list[int]]:
        """The benchmark's classes, and the model's output for each. Kinetics' test list names no class."""
        official = description.labels if description.classes else ours
        wanted = self._layout.part_sizes
        for owner, labels in (("The model", ours), (str(root), official)):
            if labels.part_sizes != wanted:
                has, needs = (" and ".join(map(str, sizes)) for sizes in (labels.part_sizes, wanted))
                raise ArnetError(f"{owner} has {has} classes, but {description.benchmark} has {needs}.")
        if not description.classes and (odd := [name for name in ours.classes if "_" in name or name.isdecimal()]):
            raise ArnetError(
                f"The model's class '{odd[0]}' is not spelled as {description.benchmark}'s are: "
                f"pack {root} again with a labelled list beside the test list."
            )
        numbers = replace(ours, classes=spelled_as(ours.classes, official.classes)).numbers
        if lacking := [name for name in official.classes if name not in numbers]:
            raise ArnetError(f"The model does not score {description.benchmark}'s class '{lacking[0]}'.")
        return official, [numbers[name] for name in official.classes]

    def write(self, predictions: Sequence[tuple[str, Prediction]]) -> None:
        """Write the answers for the dataset's videos, each of which comes with its name."""
        videos = [video for video, _ in predictions]
        places = {name: place for place, name in enumerate(self._split.video_names)}
        if len(videos) < len(places):
            raise ArnetError(f"Only {len(videos)} of {len(places)} videos were scored, so {self._path} is not written.")
        order = np.array([places[name] for name in videos])
        subsets = {name: is_in[order] for name, is_in in self._split.subsets().items()}
        ids = list(map(self._layout.video_id, videos))
        probabilities = torch.stack([cast(ClassPrediction, each).probabilities for _, each in predictions])
        answers = Answers(ids, self._labels, probabilities[:, self._columns].numpy(), subsets, self._declared)
        with atomic_write(self._path) as file:
            self._layout.write(file, answers)
        say(f"{self._path} holds the answers for {len(videos)} videos.")


def _answered_videos(path: Path) -> list[list[str]]:
    """Those of a submission, or of each file in its archive."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            return [list(json.loads(archive.read(member))["results"]) for member in archive.namelist()]
    if path.suffix.lower() == ".json":
        return [list(json.loads(path.read_bytes())["results"])]
    return [re.findall(r"^([^; \n]*).*\n", path.read_text(encoding="utf-8"), re.MULTILINE)]
