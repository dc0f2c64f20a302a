"""Every benchmark by name: which one some files belong to, and reading it."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from arnet.core.errors import ArnetError, option, unknown
from arnet.core.recording import Modality
from arnet.data.sources.benchmarks import (
    activitynet,
    ava,
    charades,
    diving48,
    epic,
    hmdb51,
    hollywood2,
    kinetics,
    kth,
    moments,
    msr,
    ntu,
    olympic,
    sports1m,
    twentybn,
    ucf,
    weizmann,
)
from arnet.data.sources.benchmarks.annotations import Annotations, folder_content
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.tables import fold
from arnet.data.sources.listing import Listing

BENCHMARKS: dict[str, Benchmark] = {
    "ucf101": ucf.UCF101,
    "ucf50": ucf.UCF50,
    "hmdb51": hmdb51.HMDB51,
    **kinetics.VERSIONS,
    "sports1m": sports1m.SPORTS1M,
    "ssv1": twentybn.SSV1,
    "ssv2": twentybn.SSV2,
    "jester": twentybn.JESTER,
    "charades": charades.CHARADES,
    "activitynet": activitynet.ACTIVITYNET,
    "ava": ava.AVA,
    "epic55": epic.EPIC55,
    "epic100": epic.EPIC100,
    "moments": moments.MOMENTS,
    "diving48": diving48.DIVING48,
    "hollywood2": hollywood2.HOLLYWOOD2,
    "olympic-sports": olympic.OLYMPIC_SPORTS,
    "kth": kth.KTH,
    "weizmann": weizmann.WEIZMANN,
    "msr-action3d": msr.MSR_ACTION3D,
    **ntu.PROTOCOLS,
}
"""By the name that ``--format`` takes, which is also the name of the preset."""

ALIASES: dict[str, list[str]] = {
    **{
        spelling: [name]
        for name, benchmark in BENCHMARKS.items()
        for spelling in (fold(name), fold(benchmark.title), *benchmark.aliases)
    },
    "kinetics": list(kinetics.VERSIONS),
    **{spelling: ["epic55", "epic100"] for spelling in ("epic", "epickitchens")},
    **{spelling: ["ssv1", "ssv2"] for spelling in ("somethingsomething", "sthsth")},
    **{spelling: list(ntu.PROTOCOLS) for spelling in ("ntu", "nturgbd")},
    **{
        f"{spelling}{classes}": [name for name in ntu.PROTOCOLS if name.startswith(f"ntu{classes}")]
        for spelling in ("ntu", "nturgbd")
        for classes in (60, 120)
    },
}
"""The benchmarks that a spelling, in lower case and without punctuation, can mean."""


def recognise(annotations: Path) -> list[str]:
    """The benchmarks whose official files are this file, or lie in this folder or their usual subfolder of it."""
    content = cache(folder_content)
    claims = {
        name: claimed
        for name, benchmark in BENCHMARKS.items()
        if benchmark.files and (claimed := Annotations(annotations, benchmark.files, content).claimed())
    }
    ruled_out = kinetics.other_versions([path for name in kinetics.VERSIONS for path in claims.get(name, [])])
    return [name for name in claims if name not in ruled_out]


def read_benchmark(
    name: str,
    videos: Path,
    annotations: Path,
    split: int,
    for_submission: bool = False,
    modality: Modality | None = None,
) -> Listing:
    """List a benchmark.

    Args:
        name: A key of :data:`BENCHMARKS`.
        videos: The folder that holds the videos, at any depth.
        annotations: The folder of the official files, or one list of videos.
        split: Which of the official splits, counted from 1.
        for_submission: List only its test videos, as the unlabelled split.
        modality: Which of its forms to take, if not the one that is there.
    """
    if name not in BENCHMARKS:
        raise unknown("benchmark", name, BENCHMARKS)
    benchmark = BENCHMARKS[name]
    if not 1 <= split <= benchmark.splits:
        has = {1: "only one split", 3: "the splits 1, 2 and 3"}.get(benchmark.splits)
        raise ArnetError(f"{benchmark.title} has {has or f'the splits 1 to {benchmark.splits}'}, not {split}.")
    if for_submission and not benchmark.takes_submissions:
        raise ArnetError(f"arnet writes no submission for {benchmark.title}: leave out {option('for_submission')}.")
    if modality and modality not in benchmark.modalities:
        raise ArnetError(f"{benchmark.title} is packed as {' or '.join(benchmark.modalities)}, not as {modality}.")
    if not videos.is_dir():
        raise ArnetError(f"{videos} is not a folder of videos.")
    try:
        source = replace(_source(name, videos, annotations, split), for_submission=for_submission, modality=modality)
        listing = benchmark.read(source)
        unlisted = [] if for_submission else source.unlisted()
    except OSError as error:
        raise ArnetError(f"{error.filename or annotations} cannot be read: {error.strerror}.") from error
    if not listing.entries and for_submission:
        raise ArnetError(f"{annotations} has no test list of {benchmark.title}.")
    if not listing.entries:
        cause = ", since its test labels are withheld" if source.withheld else ""
        if source.withheld and benchmark.takes_submissions:
            cause += f": {option('for_submission', True)} packs those videos"
        raise ArnetError(f"{annotations} has no labelled videos of {benchmark.title}{cause}.")

    found = len(listing.classes)
    official = benchmark.classes
    if official and found > official:
        raise ArnetError(f"{annotations} gives {found} classes, but {benchmark.title} has {official}.")
    if official and found < official and not for_submission:
        source.note(f"Only {found} of the {official} classes of {benchmark.title} are here.")
    official_split = source.split if benchmark.splits > 1 else None
    return replace(listing, benchmark=name, official_split=official_split, notes=source.notes, unlisted=unlisted)


def _source(name: str, videos: Path, annotations: Path, split: int) -> Source:
    benchmark = BENCHMARKS[name]
    if not annotations.exists():
        raise ArnetError(f"{annotations} does not exist.")
    if annotations.is_file() and annotations.name.lower().endswith(benchmark.archives):
        return Source(videos, split, archive=annotations)
    if benchmark.files is None:
        if annotations.is_file():
            raise ArnetError(f"{benchmark.title} is labelled by its file names: leave out {option('annotations')}.")
        return Source(videos, split, folder=annotations)
    if annotations.is_file() and (owners := recognise(annotations)) and name not in owners:
        raise ArnetError(f"{annotations} belongs to {BENCHMARKS[owners[0]].title}, not to {benchmark.title}.")
    found = Annotations(annotations, benchmark.files)
    lists = found.lists(split)
    return Source(videos, lists[0].number or split, lists, found.folder, found.tables())
