"""Olympic Sports (Niebles, Chen and Fei-Fei, 2010), which has one list of clips for each class and split."""

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.tables import fold, matched_lines
from arnet.data.sources.benchmarks.videos import VideoFolder, stem_of
from arnet.data.sources.listing import Entry, Listing

_CLASSES = (
    "basketball_layup bowling clean_and_jerk discus_throw diving_platform_10m diving_springboard_3m hammer_throw "
    "high_jump javelin_throw long_jump pole_vault shot_put snatch tennis_serve triple_jump vault"
).split()
# Unlike the videos' folders, the lists have spaces in their names and lack the word "diving".
_LIST_NAMES = "|".join(name.replace("diving_", "(diving_)?").replace("_", "[ _]") for name in _CLASSES)
_CLASS_OF = {fold(spelling): name for name in _CLASSES for spelling in (name, name.removeprefix("diving_"))}


def _read(source: Source) -> Listing:
    videos = VideoFolder(source)
    for file in source.lists:
        label = _CLASS_OF[fold(file.parts["label"])]
        for where, (line,) in matched_lines(file.path, r"([\w.-]+)", "a clip's name"):
            clip = stem_of(line.removesuffix(".seq"))
            footage = videos.find(f"{label}/{clip}.avi", file.split, label, rivals=_CLASS_OF)
            source.add(where, Entry(footage, f"{label}/{clip}", (label,), file.split))
    converted = any(entry.footage.path.exists() for entry in source.entries)
    if not converted and (original := next(source.videos.glob("*/*.seq"), None)):
        raise ArnetError(f"{original} is a Norpix sequence, which FFmpeg cannot read: convert the clips to AVI or MP4.")
    return Listing(source.entries, sorted({entry.labels[0] for entry in source.entries}))


OLYMPIC_SPORTS = Benchmark(
    "Olympic Sports",
    _read,
    OfficialFiles(
        "the train/CLASS.txt and test/CLASS.txt files of train_test_split",
        lists=rf"(?P<split>train|test)/(?P<label>{_LIST_NAMES})\.txt",
        generic=r"(bowling|snatch|vault)\.txt",
        signature=r"[\w-]{11}_\d{5}_\d{5}",
        folders=("train_test_split",),
        inner=("train", "test"),
    ),
    classes=len(_CLASSES),
    aliases=("olympic",),
)
