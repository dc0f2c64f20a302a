"""KTH (Schüldt, Laptev and Caputo, 2004): each video holds up to four sequences, and the splits are by person."""

import re

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.tables import lines, shown
from arnet.data.sources.benchmarks.videos import VideoFolder
from arnet.data.sources.listing import Entry, Listing
from arnet.data.video.footage import Span

_CLASSES = "boxing handclapping handwaving jogging running walking".split()
_PEOPLE = {"train": range(11, 19), "val": (1, 4, 19, 20, 21, 23, 24, 25), "test": (2, 3, 5, 6, 7, 8, 9, 10, 22)}
_SPLIT_OF = {f"{person:02d}": split for split, people in _PEOPLE.items() for person in people}
_ROW = re.compile(
    rf"(?P<video>person(?P<person>{'|'.join(_SPLIT_OF)})_(?P<label>{'|'.join(_CLASSES)})_d[1-4])"
    r"(?:[\s,;]+\*missing\*|[\s,;]+frames(?P<ranges>(?:[\s,;]+\d{1,6}-\d{1,6})+))"
)


def _read(source: Source) -> Listing:
    videos = VideoFolder(source, key=lambda stem: stem.removesuffix("_uncomp"), frame_rate=25.0)
    in_rows = False
    for where, line in lines(source.lists[0].path):
        text = line.replace('"', "").lower()
        # The official file opens with a description of the dataset.
        in_rows = in_rows or bool(re.search(r"^person\d+_|\b\d+-\d+\b", text))
        if not in_rows:
            continue
        if not (row := _ROW.fullmatch(text)):
            raise ArnetError(f"{where}: {shown(line)} is not like 'person01_boxing_d1 frames 1-90, 91-180'.")
        video = row["video"]
        label = row["label"]
        split = _SPLIT_OF[row["person"]]
        for first, last in re.findall(r"(\d+)-(\d+)", row["ranges"] or ""):
            if not 1 <= int(first) <= int(last):
                raise ArnetError(f"{where}: {first}-{last} is not a range of frames counted from 1.")
            span = Span(int(first) - 1, int(last), in_frames=True)
            footage = videos.find(f"{label}/{video}_uncomp.avi", split, label)
            source.add(where, Entry(footage, f"{video}#{span}", (label,), split, span, group=row["person"]))
    present = {entry.labels[0] for entry in source.entries}
    return Listing(source.entries, [name for name in _CLASSES if name in present])


KTH = Benchmark("KTH", _read, OfficialFiles("00sequences.txt", lists=r"00sequences\.txt"), classes=len(_CLASSES))
