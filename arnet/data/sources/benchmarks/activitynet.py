"""ActivityNet 1.2 and 1.3 (Caba Heilbron and colleagues, 2015), for untrimmed video-level classification."""

from pathlib import Path
from typing import Any

from arnet.core.errors import ArnetError
from arnet.data.sources.benchmarks.annotations import OfficialFiles
from arnet.data.sources.benchmarks.benchmark import Benchmark, Source
from arnet.data.sources.benchmarks.classes import Classes
from arnet.data.sources.benchmarks.tables import identifier, member, read_json, shown
from arnet.data.sources.benchmarks.videos import YOUTUBE_ID, VideoFolder, youtube_key
from arnet.data.sources.listing import Entry, Listing
from arnet.data.store.splits import SPLIT_NAMES


def _read(source: Source) -> Listing:
    # Version 1.3 contains 1.2.
    file = max(source.lists, key=lambda file: file.parts.get("version", ""))
    path = file.path
    content = read_json(file.path, dict)
    version = member(str(path), content, "version", str).upper().removeprefix("VERSION").strip()
    source.note(f"The annotations are those of ActivityNet {version}, and each untrimmed video is one sample.")
    rows = []
    for key, video in member(str(path), content, "database", dict).items():
        where = f"{path}, video {shown(key)}"
        subset = member(where, video, "subset", str)
        if (split := SPLIT_NAMES.get(subset.lower())) not in ("train", "val", "test"):
            raise ArnetError(f"{where}: the subset is {shown(subset)}, not training, validation or testing.")
        segments = member(where, video, "annotations", list)
        labels = [member(f"{where}: an annotation", segment, "label", str) for segment in segments]
        rows.append((where, identifier(where, "a YouTube id", youtube_key(key), YOUTUBE_ID), split, labels))

    classes = _classes(path, content, {label for *_, labels in rows for label in labels})
    withheld = not any(labels for _, _, split, labels in rows if split == "test")
    videos = VideoFolder(source, key=youtube_key)
    for where, name, split, labels in rows:
        if split == "test" and withheld:
            source.note_withheld(file)
            videos.pass_over(name)
        else:
            names = tuple(dict.fromkeys(classes.named(where, label) for label in labels))
            source.add(where, Entry(videos.find(f"v_{name}.mp4", split), name, names, split))
    return Listing(source.entries, classes.names, multi_label=True)


def _classes(path: Path, content: dict[str, Any], used: set[str]) -> Classes:
    """The taxonomy's leaves, and any other of its nodes that labels a video."""
    where = f"{path}: a node of the taxonomy"
    taxonomy = member(str(path), content, "taxonomy", list)
    nodes = [(member(where, node, "nodeId", str), member(where, node, "nodeName", str)) for node in taxonomy]
    parents = {str(node.get("parentId")) for node in taxonomy}
    names = dict.fromkeys(name for number, name in nodes if number not in parents or name in used)
    return Classes(path, ((where, number, name) for number, name in enumerate(names)))


ACTIVITYNET = Benchmark(
    "ActivityNet",
    _read,
    OfficialFiles("activity_net.v1-3.min.json", lists=r"activity_?net[._]v1[-._](?P<version>[23])([._]min)?\.json"),
    aliases=("anet", "activitynet12", "activitynet13", "activitynetv12", "activitynetv13", "activitynet200"),
)
