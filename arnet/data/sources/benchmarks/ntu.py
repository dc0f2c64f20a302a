"""The skeletons of NTU RGB+D (Shahroudy, Liu, Ng and Wang, 2016) and NTU RGB+D 120 (Liu et al., 2019).

Each protocol is a benchmark of its own, since their figures are neither averaged nor compared.
"""

import filecmp
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from arnet.core.errors import ArnetError, option
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.tables import lines
from arnet.data.sources.folders import Tree
from arnet.data.sources.listing import Entry, Listing
from arnet.data.sources.lossless.kinect import NtuSkeleton

_ACTIONS = (
    "drink water, eat meal, brush teeth, brush hair, drop, pick up, throw, sit down, stand up, clap, read, write, "
    "tear up paper, put on jacket, take off jacket, put on shoe, take off shoe, put on glasses, take off glasses, "
    "put on hat, take off hat, cheer up, wave hand, kick something, reach into pocket, hop, jump up, phone call, "
    "play with phone, type on keyboard, point to something, take selfie, check time, rub hands, nod or bow, "
    "shake head, wipe face, salute, put palms together, cross hands in front, sneeze or cough, stagger, fall, "
    "headache, chest pain, back pain, neck pain, nausea, fan self, punch or slap somebody, kick somebody, "
    "push somebody, pat on back, point at somebody, hug, give something, touch pocket, shake hands, walk towards, "
    "walk apart, put on headphones, take off headphones, shoot at basket, bounce ball, tennis bat swing, "
    "juggle table tennis ball, hush, flick hair, thumb up, thumb down, make OK sign, make victory sign, staple book, "
    "count money, cut nails, cut paper, snap fingers, open bottle, sniff, squat down, toss coin, fold paper, "
    "ball up paper, play magic cube, apply cream on face, apply cream on hand, put on bag, take off bag, "
    "put something into bag, take something out of bag, open box, move heavy objects, shake fist, throw up hat, "
    "hands up, cross arms, arm circles, arm swings, run on the spot, butt kicks, cross toe touch, side kick, yawn, "
    "stretch, blow nose, hit with something, wield knife, knock over, grab stuff, shoot with gun, step on foot, "
    "high five, cheers and drink, carry something together, take photo, follow, whisper, exchange things, "
    "support somebody, rock paper scissors"
).split(", ")
_TRAINED_SUBJECTS = {1, 2, 4, 5, 8, 9, *range(13, 20), 25, 27, 28, 31, 34, 35, 38, 45, 46, 47, 49, 50, *range(52, 60)}
_TRAINED_SUBJECTS |= {70, 74, 78, *range(80, 87), 89, *range(91, 96), 97, 98, 100, 103}
_LAST_SETUP = {60: 17, 120: 32}
_MISSING = {60: 302, 120: 535}
_NAME = re.compile(r"S(?P<setup>\d{3})C(?P<camera>00[1-3])P(?P<subject>\d{3})R00[12]A(?P<action>(?!000)\d{3})")
_MISSING_LIST = re.compile(r"(?i).*missing.*\.txt")


def _read(source: Source, classes: int, by: str, trains: Callable[[int], bool]) -> Listing:
    files = [source.videos / path for path in Tree.read(source.videos).others]
    left_out = _left_out(source, files)
    found: dict[str, Path] = {}
    unplaced = []
    for path in (path for path in files if path.suffix.lower() == ".skeleton"):
        if not (match := _NAME.fullmatch(path.stem.upper())) or int(match["action"]) > len(_ACTIONS):
            unplaced.append((path.relative_to(source.videos).as_posix(), "not named like S001C001P001R001A001"))
        elif (first := found.setdefault(match[0], path)) is not path:
            if not filecmp.cmp(first, path, shallow=False):
                raise ArnetError(f"{first} and {path} differ, and either could be {match[0]}: remove one.")
        elif (
            int(match["setup"]) <= _LAST_SETUP[classes] and int(match["action"]) <= classes and match[0] not in left_out
        ):
            label = _ACTIONS[int(match["action"]) - 1]
            split = "train" if trains(int(match[by])) else "test"
            source.add(str(path), Entry(NtuSkeleton(path), match[0], (label,), split, group=f"P{match['subject']}"))
    if not found:
        raise ArnetError(f"{source.videos} has no files like S001C001P001R001A001.skeleton.")
    if left_out:
        source.note(f"Left out {len(left_out & found.keys())} samples that are listed as having missing skeletons.")
    else:
        source.note(
            f"There is no list of the {_MISSING[classes]} samples with missing skeletons, which published figures "
            f"leave out: pass it as {option('annotations')}."
        )
    present = {entry.labels[0] for entry in source.entries}
    names = [name for name in _ACTIONS if name in present]
    return Listing(source.entries, names, unplaced=unplaced, modality="skeleton", skeleton="ntu")


def _left_out(source: Source, files: list[Path]) -> set[str]:
    """The official lists open with a few lines of prose."""
    if source.archive:
        lists = [source.archive]
    else:
        beside = files if source.folder == source.videos else source.folder.iterdir()
        lists = [path for path in beside if _MISSING_LIST.fullmatch(path.name)]
        if not lists and source.folder != source.videos:
            raise ArnetError(f"{source.folder} has no NTU_RGBD_samples_with_missing_skeletons.txt.")
    names = set()
    for path in lists:
        if not (listed := {match[0] for _, line in lines(path) for match in _NAME.finditer(line.upper())}):
            raise ArnetError(f"{path} lists no samples like S001C002P005R002A008.")
        names |= listed
    return names


def _protocol(classes: int, title: str, by: str, trains: Callable[[int], bool], *aliases: str) -> Benchmark:
    read = partial(_read, classes=classes, by=by, trains=trains)
    title = f"NTU RGB+D {classes} {title}"
    return Benchmark(title, read, classes=classes, aliases=aliases, modalities=("skeleton",), archives=(".txt",))


PROTOCOLS = {
    "ntu60-xsub": _protocol(60, "cross-subject", "subject", _TRAINED_SUBJECTS.__contains__, "ntuxsub"),
    "ntu60-xview": _protocol(60, "cross-view", "camera", lambda camera: camera != 1, "ntuxview"),
    "ntu120-xsub": _protocol(120, "cross-subject", "subject", _TRAINED_SUBJECTS.__contains__),
    "ntu120-xset": _protocol(120, "cross-setup", "setup", lambda setup: setup % 2 == 0, "ntu120xsetup"),
}
