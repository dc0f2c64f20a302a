"""Hollywood2's actions (Marszalek, Laptev and Schmid, 2009): each class's list marks every clip 1 or -1."""

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import ListFile, OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.tables import matched_lines
from arnet.data.sources.benchmarks.videos import VideoFolder, stem_of
from arnet.data.sources.listing import Entry, Listing

_CLASSES = "AnswerPhone DriveCar Eat FightPerson GetOutCar HandShake HugPerson Kiss Run SitDown SitUp StandUp".split()


def _read(source: Source) -> Listing:
    videos = VideoFolder(source)
    lists = {(file.split, _label(file)): file for file in source.lists}
    classes = sorted({label for _, label in lists})
    for split in dict.fromkeys(split for split, _ in lists):
        marks = {}
        for label in classes:
            if (split, label) not in lists:
                raise ArnetError(f"{source.folder} has no {label}_{split}.txt, though it has that class's other list.")
            marks[label] = _marks(lists[split, label])
        for clip in dict.fromkeys(clip for marked in marks.values() for clip in marked):
            # A clip that one list lacks would pass for a negative of that class.
            for label in classes:
                if clip not in marks[label]:
                    raise ArnetError(f"{lists[split, label].path} lacks {clip}, which the other lists have.")
            labels = tuple(label for label in classes if marks[label][clip])
            entry = Entry(videos.find(f"{clip}.avi", split), clip, labels, split)
            source.add(str(lists[split, classes[0]].path), entry)
    return Listing(source.entries, classes, multi_label=True)


def _label(file: ListFile) -> str:
    return next(name for name in _CLASSES if name.lower() == file.parts["label"].lower())


def _marks(file: ListFile) -> dict[str, bool]:
    marks: dict[str, bool] = {}
    for where, (clip, mark) in matched_lines(file.path, r"([\w.]+) ([-+]?1)", "a clip's name and 1 or -1"):
        if marks.setdefault(stem_of(clip), mark != "-1") != (mark != "-1"):
            raise ArnetError(f"{where}: {clip} is marked both 1 and -1.")
    return marks


HOLLYWOOD2 = Benchmark(
    "Hollywood2",
    _read,
    OfficialFiles(
        "the CLASS_train.txt and CLASS_test.txt files of ClipSets",
        lists=rf"(?P<label>{'|'.join(_CLASSES)})_(?P<split>train|test)\.txt",
        generic=".*",
        signature="actionclip",
        folders=("ClipSets",),
    ),
    classes=len(_CLASSES),
)
